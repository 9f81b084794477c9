package io.coldvac.image;

/** Published on the replica that deleted or detached an image. */
public record ImageRemoved(Image image) {}
