package io.coldvac.engine.wal;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.Feature;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.Xids;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.io.StorageFile;
import io.coldvac.engine.relation.TableRef;
import io.coldvac.engine.wal.record.RecordType;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.OptionalInt;

/**
 * The transaction that holds a job's locks on a standby. It takes the cluster's next id and, like one that a crash cut
 * off, never gets a status. A standby ignores the locks of an ended transaction, so this way one id serves a whole job.
 */
final class LockTransaction {
    private static final int PAGES_PER_SEGMENT = 32;
    private static final int STATUSES_PER_PAGE = Page.BYTES * 4;
    private static final int TIMESTAMPS_PER_PAGE = Page.BYTES / 10;

    private final Storage storage;
    private final Path dataDirectory;
    private final ControlFile control;
    private final WalStream stream;

    LockTransaction(Storage storage, Path dataDirectory, ControlFile control, WalStream stream) {
        this.storage = storage;
        this.dataDirectory = dataDirectory;
        this.control = control;
        this.stream = stream;
    }

    /** The next id once ours is taken. */
    static long successor(long fullXid) {
        long next = fullXid + 1;
        return Xids.isNormal((int) next) ? next : next + Xids.FIRST_NORMAL;
    }

    /** Takes an access exclusive lock. */
    void lock(TableRef table) {
        int xid = control.nextXid();
        boolean first = !stream.position().usedXid();
        if (first) {
            extendStatusLogs(xid);
        }
        // An id in a record's header is never given out again, even by a standby that is promoted right after it.
        stream.append(
                RecordType.STANDBY_LOCK,
                first ? xid : Xids.INVALID,
                data -> data.putInt(1).putInt(xid).putInt(table.database()).putInt(table.oid()));
    }

    /** Reports that no transaction runs, at which a standby drops every lock. */
    void releaseAll() {
        int next = (int) successor(control.nextFullXid());
        stream.append(RecordType.RUNNING_TRANSACTIONS, data -> {
            // No transactions, no subtransactions, no overflow; then the next, oldest running and latest completed id.
            data.putInt(0).putInt(0).putInt(0).putInt(next).putInt(next).putInt(control.nextXid());
        });
    }

    /** The first id of a page must create it: a standby looks our id up, and later ids expect the page to be there. */
    private void extendStatusLogs(int xid) {
        newStatusPage(control).ifPresent(page -> {
            writeZeroPage(page);
            logZeroPage(RecordType.ZERO_XACT_PAGE, page);
        });
        // The cluster's own server creates this one when it starts.
        if (control.tracksCommitTimestamps() && startsPage(xid, TIMESTAMPS_PER_PAGE)) {
            logZeroPage(RecordType.ZERO_COMMIT_TIMESTAMP_PAGE, Integer.divideUnsigned(xid, TIMESTAMPS_PER_PAGE));
        }
    }

    /** The page of pg_xact that taking the next id creates, if any. */
    static OptionalInt newStatusPage(ControlFile control) {
        // A starting server reads the next id's page unless the id is its first entry, and after a wrap that is 3.
        if ((int) successor(control.nextFullXid()) == Xids.FIRST_NORMAL) {
            return OptionalInt.of(0);
        }
        return startsPage(control.nextXid(), STATUSES_PER_PAGE)
                ? OptionalInt.of(Integer.divideUnsigned(control.nextXid(), STATUSES_PER_PAGE))
                : OptionalInt.empty();
    }

    static Path statusFile(Path dataDirectory, int page) {
        return dataDirectory.resolve("pg_xact").resolve("%04X".formatted(page / PAGES_PER_SEGMENT));
    }

    private static boolean startsPage(int xid, int xidsPerPage) {
        return Integer.remainderUnsigned(xid, xidsPerPage) == 0 || xid == Xids.FIRST_NORMAL;
    }

    private void logZeroPage(RecordType type, int page) {
        stream.append(type, data -> {
            if (control.version().has(Feature.WIDE_STATUS_PAGE_NUMBERS)) {
                data.putLong(page);
            } else {
                data.putInt(page);
            }
        });
    }

    /** Done before the record is logged, so that recovery has nothing to repeat. A page that stays unused is harmless. */
    private void writeZeroPage(int page) {
        Path path = statusFile(dataDirectory, page);
        try {
            WalPreconditions.requireUnshared(storage, path);
            try (StorageFile file = storage.status(path).isPresent()
                    ? storage.open(path, true)
                    : storage.create(path, dataDirectory.resolve(ControlFile.PATH))) {
                file.write(MemorySegment.ofArray(new byte[Page.BYTES]), (long) (page % PAGES_PER_SEGMENT) * Page.BYTES);
                file.sync();
            }
            storage.syncDirectory(dataDirectory.resolve("pg_xact"));
        } catch (IOException e) {
            throw ColdvacException.io("write", path, e);
        }
    }
}
