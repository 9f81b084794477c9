package io.coldvac.service.image.report;

import io.coldvac.service.image.store.Image;
import io.swagger.v3.oas.annotations.media.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;

/** The newest inspection of a whole image that succeeded. */
public record LastMeasurement(
        @Schema(description = "The job whose result has the figures")
        String jobId,

        Instant measuredAt,

        @Schema(description = "Whether a job, a recovery or a server has written to the image since")
        boolean outdated) {

    public static LastMeasurement of(Image image, String jobId, Instant measuredAt) {
        return new LastMeasurement(jobId, measuredAt, wasWrittenAfter(image, measuredAt));
    }

    /**
     * Every writer changes the control file, also one that the job store knows nothing of, such as the command. Unlike
     * the time of modification, that of the last change is not carried over by a restore.
     */
    private static boolean wasWrittenAfter(Image image, Instant time) {
        Path control = image.location().dataDirectory().resolve("global/pg_control");
        try {
            return ((FileTime) Files.getAttribute(control, "unix:ctime"))
                    .toInstant()
                    .isAfter(time);
        } catch (IOException gone) {
            return true;
        }
    }
}
