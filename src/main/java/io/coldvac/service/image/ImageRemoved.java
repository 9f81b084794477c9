package io.coldvac.service.image;

import io.coldvac.service.image.store.Image;

/** Published on the replica that deleted or detached an image. */
public record ImageRemoved(Image image) {}
