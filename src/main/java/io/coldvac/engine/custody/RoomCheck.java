package io.coldvac.engine.custody;

import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.log.Journal;
import io.coldvac.engine.vacuum.Workload;
import io.coldvac.engine.wal.WalWriter;
import io.coldvac.engine.work.IoSummary;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;

/** Refuses a job, before it writes, if its WAL or its journal would not fit. */
public final class RoomCheck {
    /** For the catalogs' pages, the checkpoint, recovery's reserve and the file system's own needs. */
    private static final long SLACK_BYTES = 2L << 20;

    /** A table may get a new visibility map of one page and a free space map of three; large ones a little more. */
    private static final int MAP_PAGES_PER_TABLE = 4;

    private static final int BLOCKS_PER_MAP_PAGE = 3000;

    /** An index page can be written by the scan and again by the structural pass, in each of several rounds. */
    private static final int WRITES_PER_PAGE = 4;

    private final Storage storage;
    private final Cluster cluster;

    public RoomCheck(Storage storage, Cluster cluster) {
        this.storage = storage;
        this.cluster = cluster;
    }

    /** Most jobs fit even if every page changed. For the others a rehearsal finds out what they really need. */
    public void require(Workload workload, boolean wal, Supplier<IoSummary> rehearsal) {
        long loggedPages = 0;
        long otherPages = 0;
        long mapBytes = 0;
        for (Workload.Item item : workload.items()) {
            long mapPages = MAP_PAGES_PER_TABLE + item.blocks() / BLOCKS_PER_MAP_PAGE;
            long pages = WRITES_PER_PAGE * item.blocks() + mapPages;
            mapBytes += mapPages * Page.BYTES;
            if (wal && item.table().file().logged()) {
                loggedPages += pages;
            } else {
                otherPages += pages;
            }
        }
        if (shortage(wal ? WalWriter.estimateBytes(loggedPages) : 0, otherPages * Page.BYTES, mapBytes)
                .isPresent()) {
            IoSummary exact = rehearsal.get();
            require(exact.walBytes(), exact.journalBytes(), Math.min(mapBytes, exact.bytesWritten()));
        }
    }

    /** Throws {@code DISK_FULL} unless there is room to log this much, and for {@code otherBytes} in the data directory. */
    public void require(long walBytes, long journalledBytes, long otherBytes) {
        shortage(walBytes, journalledBytes, otherBytes).ifPresent(what -> {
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
