package io.coldvac.engine.archive;

import static io.coldvac.engine.check.ReportText.size;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import java.io.InputStream;
import java.nio.file.Path;

/** Holds one upload to its {@link UploadLimits}, by what it announces where it does, and by what it delivers. */
public final class UploadBudget {
    /** Asking the file system for its free space is not worth it for each small file. */
    private static final long ROOM_CHECK_BYTES = 16L << 20;

    private final UploadLimits limits;
    private final long announcedBytes;
    private final Path volume;
    private long receivedBytes;
    private long unpackedBytes;
    private long entries;

    /**
     * Refuses at once a body that is announced as too large.
     *
     * @param announcedBytes the length of the body, or -1 if it is not known
     * @param volume a directory on the volume that takes the files
     */
    public UploadBudget(UploadLimits limits, long announcedBytes, Path volume) {
        this.limits = limits;
        this.announcedBytes = announcedBytes;
        this.volume = volume;
        checkBody(announcedBytes);
        checkRoom(announcedBytes);
    }

    /** Wraps the body, so that every byte read from it counts. */
    public InputStream meter(InputStream body) {
        return new MeteredStream(body, count -> {
            receivedBytes += count;
            checkBody(receivedBytes);
        });
    }

    void countEntry() {
        if (++entries > limits.maxEntries()) {
            throw tooLarge("The archive has more than the limit of " + limits.maxEntries() + " entries", "max-entries");
        }
    }

    /** Refuses a file by the size in its header, before any of it is written. */
    void expect(long bytes) {
        long total = Math.clamp(bytes, 0, Long.MAX_VALUE - unpackedBytes) + unpackedBytes;
        checkUnpacked(total);
        if (announcedBytes >= 0) {
            checkExpansion(total);
        }
        checkRoom(bytes);
    }

    void countUnpacked(long bytes) {
        unpackedBytes += bytes;
        checkUnpacked(unpackedBytes);
        checkExpansion(unpackedBytes);
    }

    /** An archive inside the archive counts by its content, not twice. */
    void refund(long bytes) {
        unpackedBytes -= bytes;
    }

    /** For a limit that has no setting, since no real cluster comes near it. */
    static ColdvacException excessive(String message) {
        return new ColdvacException(ErrorCode.LIMIT_EXCEEDED, message);
    }

    private void checkBody(long bytes) {
        if (bytes > limits.maxBytes()) {
            throw tooLarge("The upload is larger than the limit of " + size(limits.maxBytes()), "max-size");
        }
    }

    private void checkUnpacked(long bytes) {
        if (bytes > limits.maxUnpackedBytes()) {
            throw tooLarge(
                    "The archive unpacks to more than the limit of " + size(limits.maxUnpackedBytes()),
                    "max-unpacked-size");
        }
    }

    private void checkExpansion(long bytes) {
        long sent = Math.max(receivedBytes, announcedBytes);
        if ((bytes - UploadLimits.FREE_EXPANSION_BYTES) / limits.maxExpansion() > sent) {
            throw tooLarge(
                    "The archive expands to more than the limit of " + limits.maxExpansion() + " times its own size",
                    "max-expansion");
        }
    }

    private void checkRoom(long bytes) {
        if (bytes >= ROOM_CHECK_BYTES) {
            long free = volume.toFile().getUsableSpace();
            if (bytes > free) {
                throw excessive("The upload needs another " + size(bytes) + ", but the volume of coldvac.home has "
                        + size(free) + " free. Delete images or enlarge the volume, or attach the directory in place.");
            }
        }
    }

    private static ColdvacException tooLarge(String cause, String setting) {
        return excessive(cause + ". Raise coldvac.upload." + setting + ", or attach the directory in place.");
    }
}
