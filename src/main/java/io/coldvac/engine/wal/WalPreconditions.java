package io.coldvac.engine.wal;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.Lsns;
import io.coldvac.engine.io.FileStatus;
import io.coldvac.engine.io.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.OptionalInt;

/** What must hold before a job appends WAL. It is checked first, since a refusal later would leave work half done. */
public final class WalPreconditions {
    private WalPreconditions() {}

    /** Throws what opening a {@link WalWriter} would. It writes nothing. */
    public static void check(Storage storage, Path dataDirectory, Path walDirectory, ControlFile control) {
        WalLayout layout = new WalLayout(walDirectory, control);
        ShutdownCheckpoint checkpoint = ShutdownCheckpoint.read(storage, layout.directory(), control);
        if (!checkpoint.isIntact()) {
            throw refusal(
                    ErrorCode.WAL_UNAVAILABLE,
                    layout.directory().resolve(checkpoint.segment()),
                    "is missing or does not hold the shutdown checkpoint at "
                            + Lsns.format(control.checkpointLsn())
                            + ". Copy the data directory again, with pg_wal.");
        }
        try {
            requireOwnEnd(storage, layout, checkpoint.endLsn());
            OptionalInt page = LockTransaction.newStatusPage(control);
            if (layout.canBeShipped() && page.isPresent()) {
                requireUnshared(storage, LockTransaction.statusFile(dataDirectory, page.getAsInt()));
            }
        } catch (IOException e) {
            throw ColdvacException.io("read", layout.directory(), e);
        }
    }

    /** The files that are changed in place when WAL goes on from {@code end}. Later segments are replaced instead. */
    static void requireOwnEnd(Storage storage, WalLayout layout, long end) throws IOException {
        requireUnshared(storage, layout.segmentPath(end - 1));
        if (storage.status(layout.archiveStatus())
                .filter(status -> status.type() != FileStatus.Type.DIRECTORY)
                .isPresent()) {
            throw refusal(
                    ErrorCode.LINK_NOT_ALLOWED,
                    layout.archiveStatus(),
                    "is a link or a file, and may lead to another cluster. Replace it by a directory.");
        }
    }

    static void requireUnshared(Storage storage, Path file) throws IOException {
        if (storage.status(file).filter(status -> status.hardLinks() > 1).isPresent()) {
            throw refusal(
                    ErrorCode.HARD_LINKED_FILE,
                    file,
                    "has more than one hard link, so another copy of the cluster, or its archive, would change too."
                            + " Replace it by a real copy.");
        }
    }

    private static ColdvacException refusal(ErrorCode code, Path file, String what) {
        return new ColdvacException(
                code, "WAL cannot be appended: " + file + " " + what, null, null, file.toString(), null);
    }
}
