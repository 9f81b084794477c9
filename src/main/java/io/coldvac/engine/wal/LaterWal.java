package io.coldvac.engine.wal;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.Lsns;
import io.coldvac.engine.io.FileStatus;
import io.coldvac.engine.io.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.OptionalLong;

/**
 * WAL after a shutdown checkpoint. A server wrote it that went on from these files, so it may be another cluster's
 * only record of its commits. It counts after a gap too, where a server that was started on a copy has overwritten its
 * beginning.
 */
public final class LaterWal {
    /** How far past the end a gap is looked across while nothing else is amiss. */
    private static final int NEAR_BYTES = 1 << 17;

    private final Storage storage;
    private final WalLayout layout;

    private LaterWal(Storage storage, WalLayout layout) {
        this.storage = storage;
        this.layout = layout;
    }

    /** Throws if the WAL goes on after the checkpoint that {@code control} names. */
    public static void refuse(Storage storage, Path walDirectory, ControlFile control) {
        WalLayout layout = new WalLayout(walDirectory, control);
        refuse(storage, layout, WalPosition.afterCheckpoint(layout, control).end());
    }

    static void refuse(Storage storage, WalLayout layout, long end) {
        OptionalLong found;
        try {
            found = new LaterWal(storage, layout).find(end);
        } catch (IOException e) {
            throw ColdvacException.io("read", layout.directory(), e);
        }
        if (found.isPresent()) {
            String file = "pg_wal/" + layout.segmentName(found.getAsLong());
            String message = "The WAL goes on after this cluster's shutdown checkpoint, at "
                    + Lsns.format(found.getAsLong()) + " in " + file + ", and a job would erase it. Either another"
                    + " data directory shares this pg_wal and has run since, or this one was put back to an earlier"
                    + " state without it. Give this directory the pg_wal that was copied with it. Only if pg_wal is"
                    + " its alone and the later changes are not wanted: move the segments after "
                    + layout.segmentName(end - 1) + " out of pg_wal, start PostgreSQL, run SELECT pg_switch_wal(),"
                    + " and stop it.";
            throw new ColdvacException(ErrorCode.WAL_UNAVAILABLE, message, null, null, file, null);
        }
    }

    private OptionalLong find(long end) throws IOException {
        WalReader reader = new WalReader(storage, layout, NEAR_BYTES);
        long nextPage = WalLayout.pageCeiling(end);
        long segmentEnd = layout.segmentStart(end - 1) + layout.segmentBytes();
        for (long lsn = end; lsn < nextPage; lsn += Long.BYTES) {
            if (!reader.isZero(lsn) && reader.read(lsn).isPresent()) {
                return OptionalLong.of(lsn);
            }
        }
        // What is not clean would be zeroed to the segment's end, so then all of that is looked at.
        long limit = WalTail.isClean(storage, layout, end) ? Math.min(segmentEnd, nextPage + NEAR_BYTES) : segmentEnd;
        for (long page = nextPage; page < limit; page += WalLayout.PAGE_BYTES) {
            if (reader.isOfThisTimeline(page)) {
                return OptionalLong.of(page);
            }
        }
        WalReader firstPages = new WalReader(storage, layout, WalLayout.PAGE_BYTES);
        for (String name : storage.list(layout.directory())) {
            if (layout.isSegmentAfter(name, end - 1)
                    && storage.status(layout.directory().resolve(name))
                            .filter(status -> status.type() == FileStatus.Type.FILE)
                            .isPresent()
                    && firstPages.isOfThisTimeline(layout.startOf(name))) {
                return OptionalLong.of(layout.startOf(name));
            }
        }
        return OptionalLong.empty();
    }
}
