package io.coldvac.engine.wal;

import static java.util.Objects.requireNonNull;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.FrozenLimits;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.Xids;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.log.Batch;
import io.coldvac.engine.log.RedoLog;
import io.coldvac.engine.relation.TableRef;
import io.coldvac.engine.wal.PageRecords.PageRecord;
import io.coldvac.engine.wal.record.FullPageImages;
import io.coldvac.engine.wal.record.WalCompression;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Appends a job's batches to the cluster's WAL. It needs 8 MB of memory whatever the job's size, and touches no file
 * until the first change. The same batches give the same bytes, but for the time in the checkpoint.
 *
 * <p>The cluster must be fenced until the control file from {@link #finish} is written. After any failure,
 * {@link WalRecovery} takes over.
 */
public final class WalWriter implements RedoLog, Closeable {
    /** A page with no hole, in a record of its own, with its share of the WAL's page headers. */
    private static final int MAX_BYTES_PER_PAGE = Page.BYTES + 96;

    private final Storage storage;
    private final Path dataDirectory;
    private final WalLayout layout;
    private final ControlFile control;
    private final PageRecords pageRecords;
    private final WalPosition start;
    private final WalStream stream;
    private final @Nullable StandbyGuard guard;
    private final Deque<SyncPoint> syncPoints = new ArrayDeque<>();
    private @Nullable Bookmark bookmark;
    private Bookmark.Progress progress;
    private long lastSequence;

    private record SyncPoint(long sequence, WalPosition position) {}

    private WalWriter(
            Storage storage,
            Path dataDirectory,
            WalLayout layout,
            ControlFile control,
            WalCompression compression,
            ToIntFunction<TableRef> horizon) {
        this.storage = storage;
        this.dataDirectory = dataDirectory;
        this.layout = layout;
        this.control = control;
        pageRecords = new PageRecords(control, compression);
        start = WalPosition.afterCheckpoint(layout, control);
        progress = new Bookmark.Progress(start.end(), start);
        stream = new WalStream(storage, layout, start);
        guard = layout.canBeShipped()
                ? new StandbyGuard(
                        control, stream, new LockTransaction(storage, dataDirectory, control, stream), horizon)
                : null;
    }

    /**
     * Prepares to continue the WAL after the shutdown checkpoint that {@code control} names.
     *
     * @param horizon for each table, the id from which on the job treats transactions as still visible to someone
     */
    public static WalWriter open(
            Storage storage,
            Path dataDirectory,
            Path walDirectory,
            ControlFile control,
            WalCompression compression,
            ToIntFunction<TableRef> horizon) {
        WalLayout layout = new WalLayout(walDirectory, control);
        WalPreconditions.check(storage, dataDirectory, walDirectory, control);
        requireWritable(
                storage,
                layout.segmentPath(WalPosition.afterCheckpoint(layout, control).end() - 1));
        return new WalWriter(storage, dataDirectory, layout, control, compression, horizon);
    }

    /** Found at the first record instead, this would stop recovery too, and leave the cluster fenced. */
    private static void requireWritable(Storage storage, Path segment) {
        try {
            storage.open(segment, true).close();
        } catch (IOException e) {
            throw ColdvacException.io("write", segment, e);
        }
    }

    /** Makes the marker durable, at the start of the WAL of a job that then appends no batch. */
    public void stopFollowers(UnloggedMarker marker) {
        begin();
        marker.log(stream, control);
        sync();
    }

    /** The most WAL that this many changed pages need. Holes, compression and pages that need no image make it less. */
    public static long estimateBytes(long pages) {
        return pages == 0 ? 0 : Math.multiplyExact(pages + 1, MAX_BYTES_PER_PAGE);
    }

    @Override
    public boolean assignsLsns() {
        return true;
    }

    @Override
    public Entry encode(Batch batch) {
        if (!batch.relation().logged()) {
            throw new IllegalArgumentException(batch.relation().name() + " is unlogged and must stay out of WAL");
        }
        List<PageRecord> records = pageRecords.encode(batch);
        return () -> append(batch, records);
    }

    private long append(Batch batch, List<PageRecord> records) {
        long before = stream.position().end();
        if (!records.isEmpty() || batch.kind() == Batch.Kind.TRUNCATE) {
            appendGuarded(batch, records);
        } else if (guard != null && batch.kind() == Batch.Kind.END_OF_TABLE) {
            guard.endOfTable(batch.relation().table());
        }
        lastSequence = batch.sequence();
        return stream.position().end() - before;
    }

    private void appendGuarded(Batch batch, List<PageRecord> records) {
        begin();
        if (guard != null) {
            guard.before(batch);
        }
        if (batch.kind() == Batch.Kind.TRUNCATE) {
            Truncation.log(stream, batch.relation().locator(), batch.truncateTo());
        }
        pageRecords.deferredTo(batch).forEach(stream::append);
        for (PageRecord record : records) {
            stream.append(record.encoded());
            for (int index : record.images()) {
                batch.setLsn(stream.position().end());
                FullPageImages.stamp(batch.page(index), batch.lsn());
            }
        }
        if (guard != null) {
            guard.after(batch);
        }
    }

    private void begin() {
        if (bookmark != null) {
            return;
        }
        try {
            if (!WalTail.isClean(storage, layout, start.end())) {
                LaterWal.refuse(storage, layout, start.end());
                WalTail.erase(storage, layout, start.end());
            }
        } catch (IOException e) {
            throw ColdvacException.io("prepare", layout.segmentPath(start.end()), e);
        }
        bookmark = Bookmark.create(storage, dataDirectory, control);
    }

    @Override
    public void sync() {
        WalPosition position = stream.position();
        if (position.end() != progress.synced()) {
            stream.sync();
            syncPoints.add(new SyncPoint(lastSequence, position));
            note(new Bookmark.Progress(position.end(), progress.inPlace()));
        }
    }

    @Override
    public void durableThrough(long sequence) {
        WalPosition inPlace = progress.inPlace();
        while (!syncPoints.isEmpty() && syncPoints.getFirst().sequence() <= sequence) {
            inPlace = syncPoints.removeFirst().position();
        }
        if (!inPlace.equals(progress.inPlace())) {
            note(new Bookmark.Progress(progress.synced(), inPlace));
        }
    }

    private void note(Bookmark.Progress reached) {
        progress = reached;
        requireNonNull(bookmark).update(reached);
    }

    /**
     * Ends the WAL with a shutdown checkpoint that carries {@code limits}, and returns the control file that names it.
     * Every page must be durable in place. If nothing was appended and no limit has advanced, nothing is written and
     * the control file is the old one.
     */
    public ControlFile finish(FrozenLimits limits) {
        FrozenLimits old = control.limits();
        boolean advanced = Xids.precedes(old.oldestXid(), limits.oldestXid())
                || Xids.multiXactPrecedes(old.oldestMultiXact(), limits.oldestMultiXact());
        if (bookmark == null && !advanced) {
            return control;
        }
        begin();
        ControlFile finished = WalEnding.checkpoint(stream, control.withLimits(limits));
        WalEnding.handOver(storage, layout, start.end(), stream.position().end());
        return finished;
    }

    /** Drops what is not yet synced. */
    @Override
    public void close() throws IOException {
        try (stream) {
            if (bookmark != null) {
                bookmark.close();
            }
        }
    }
}
