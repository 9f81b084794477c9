package io.coldvac.service.job;

/** Meters that have a series for each image. */
public interface ImageMeters {
    /** The label that holds the image's name. */
    String IMAGE = "image";

    /** Makes the image's series exist, at 0 if they are new. Without that, a rate would miss their first rise. */
    void register(String image);
}
