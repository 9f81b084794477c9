package io.coldvac.engine.custody;

import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.log.Journal;
import io.coldvac.engine.wal.WalWriter;
import io.coldvac.engine.work.IoSummary;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;

/** Refuses a job, before it writes, if its WAL or its journal would not fit. */
final class RoomCheck {
    /** For the catalogs' pages, the checkpoint, recovery's reserve and the file system's own needs. */
    private static final long SLACK_BYTES = 2L << 20;

    private final Storage storage;
    private final Cluster cluster;

    RoomCheck(Storage storage, Cluster cluster) {
        this.storage = storage;
        this.cluster = cluster;
    }

    /**
     * Throws {@code DISK_FULL}. Most jobs fit even if every page changed. For the others a measuring run, if the work
     * has one, finds out what they really need.
     */
    void require(Work.Footprint most, boolean wal, Supplier<Optional<IoSummary>> measuringRun) {
        long walPages = wal ? most.loggedPages() : 0;
        long journalledPages = most.loggedPages() + most.otherPages() - walPages;
        Optional<String> shortage =
                shortage(WalWriter.estimateBytes(walPages), journalledPages * Page.BYTES, most.growthBytes());
        IoSummary exact = shortage.isPresent() ? measuringRun.get().orElse(null) : null;
        if (exact != null) {
            shortage = shortage(
                    exact.walBytes(), exact.journalBytes(), Math.min(most.growthBytes(), exact.bytesWritten()));
        }
        shortage.ifPresent(what -> {
            throw new ColdvacException(
                    ErrorCode.DISK_FULL,
                    "There is not enough disk space: " + what
                            + ". Nothing was changed. Free some space, or vacuum fewer tables at a time.");
        });
    }

    private Optional<String> shortage(long walBytes, long journalledBytes, long otherBytes) {
        Path data = cluster.layout().dataDirectory();
        long forData = Math.min(Journal.MAX_BYTES, journalledBytes) + otherBytes + SLACK_BYTES;
        if (walBytes == 0) {
            return shortage(data, forData, "the journal");
        }
        Path wal = cluster.layout().walDirectory();
        long forWal = walBytes + cluster.control().walSegmentBytes();
        // The two may share a file system, and asking for the journal's few megabytes twice does no harm.
        return shortage(wal, forWal + forData, "WAL").or(() -> shortage(data, forData, "the journal"));
    }

    private Optional<String> shortage(Path directory, long bytes, String purpose) {
        long usable;
        try {
            usable = storage.usableBytes(directory);
        } catch (IOException e) {
            throw ColdvacException.io("find the free space of", directory, e);
        }
        return usable >= bytes
                ? Optional.empty()
                : Optional.of(purpose + " needs " + Math.ceilDiv(bytes, 1 << 20) + " MB in " + directory + ", and "
                        + (usable >> 20) + " MB are free");
    }
}
