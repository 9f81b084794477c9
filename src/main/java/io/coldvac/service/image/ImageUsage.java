package io.coldvac.service.image;

/** Lets the packages above keep an image from being deleted. */
public interface ImageUsage {
    boolean isNeeded(String image);
}
