package io.coldvac.service.image;

import io.coldvac.service.image.store.Image;

/** Published on the replica that took in an image, and again when a recovery or a further archive has changed it. */
public record ImageArrived(Image image) {}
