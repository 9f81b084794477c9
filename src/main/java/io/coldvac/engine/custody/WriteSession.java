package io.coldvac.engine.custody;

import static java.util.Objects.requireNonNull;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.fence.Fence;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.Feature;
import io.coldvac.engine.format.FrozenLimits;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ClusterLayout;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.engine.log.Journal;
import io.coldvac.engine.log.Logs;
import io.coldvac.engine.log.RedoLog;
import io.coldvac.engine.log.SliceLog;
import io.coldvac.engine.page.PageStore;
import io.coldvac.engine.page.ScanOptions;
import io.coldvac.engine.relation.TableRef;
import io.coldvac.engine.wal.WalWriter;
import io.coldvac.engine.wal.record.WalCompression;
import io.coldvac.engine.work.WorkControl;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The time in which a job may write: from raising the fence to lifting it. However the session ends, the cluster is
 * either sound and open to PostgreSQL, or still fenced with all that {@link Recovery} needs.
 */
public final class WriteSession implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(WriteSession.class.getName());

    /** A job that is given little memory takes little disk as well. */
    private static final int JOURNAL_BYTES_PER_BUFFER_BYTE = 16;

    /** In memory, reusing a journal file costs nothing, while every new page of one has to be allocated and freed. */
    private static final int JOURNAL_BYTES_IN_MEMORY = 1 << 20;

    private final Storage storage;
    private final ClusterLocation location;
    private final ScanOptions scan;
    private final WorkControl control;
    private final Fence fence;
    private final boolean slice;
    private final List<Closeable> logs = new ArrayList<>();
    private @Nullable PageStore store;
    private @Nullable WalWriter wal;
    private boolean ended;

    private WriteSession(
            Storage storage,
            ClusterLocation location,
            ScanOptions scan,
            WorkControl control,
            Fence fence,
            boolean slice) {
        this.storage = storage;
        this.location = location;
        this.scan = scan;
        this.control = control;
        this.fence = fence;
        this.slice = slice;
    }

    /**
     * Raises the fence. The caller holds the exclusive lock until the session is closed, and passes any
     * failure through {@link StandingFence#explain}, since it would hide that of closing.
     */
    public static WriteSession begin(
            Storage storage, ClusterLocation location, ControlFile admitted, ScanOptions scan, WorkControl control) {
        control.guardWrite();
        boolean slice = SliceLog.isKeptIn(storage, location.dataDirectory());
        Fence fence = Fence.raise(storage, location.dataDirectory(), admitted, !slice);
        return new WriteSession(storage, location, scan, control, fence, slice);
    }

    /**
     * Opens the logs and the store, which the session owns, and gives the plan's warnings. {@code horizon} is for the
     * readers of standbys.
     */
    public PageStore openStore(FollowerPlan followers, WalCompression compression, ToIntFunction<TableRef> horizon) {
        if (store != null || ended) {
            throw new IllegalStateException("a session has one store");
        }
        Path dataDirectory = location.dataDirectory();
        ControlFile saved = fence.saved();
        Path walDirectory =
                ClusterLayout.resolve(storage, location, saved.version()).walDirectory();
        if (followers.fate() != FollowerPlan.Fate.UNTOLD) {
            wal = keep(WalWriter.open(storage, dataDirectory, walDirectory, saved, compression, horizon));
        }
        // A slice keeps all its changes, for its origin, and that log does the journal's job too.
        RedoLog journal = slice ? keep(SliceLog.open(storage, dataDirectory)) : keep(openJournal());
        Logs logs = new Logs(
                journal, followers.logsPages() ? requireNonNull(wal) : null, () -> tell(followers), control.io());
        store = PageStore.writing(storage, saved, scan, control, dataDirectory, logs);
        followers.prepare(store, walDirectory, saved);
        followers.warnings().forEach(control::warn);
        return store;
    }

    /** What must be durable before the first change to a logged relation is. */
    private void tell(FollowerPlan followers) {
        PtrackMap.remove(storage, location.dataDirectory());
        if (followers.fate() == FollowerPlan.Fate.STOP) {
            requireNonNull(wal).stopFollowers(followers.marker());
        }
    }

    private Journal openJournal() {
        int fileBytes = (int) Math.min(scan.bufferBytes(), Journal.MAX_BYTES) * JOURNAL_BYTES_PER_BUFFER_BYTE;
        if (storage.isInMemory(location.dataDirectory())) {
            fileBytes = Math.min(fileBytes, JOURNAL_BYTES_IN_MEMORY);
        }
        return Journal.open(storage, fence.directory(), location.dataDirectory().resolve(ControlFile.PATH), fileBytes);
    }

    private <T extends Closeable> T keep(T log) {
        logs.add(log);
        return log;
    }

    /**
     * Makes every change durable and opens the cluster to PostgreSQL, which starts from {@code limits}.
     *
     * @param whenDurable is given the work directory between the two
     */
    public void commit(FrozenLimits limits, Consumer<Path> whenDurable) {
        if (store != null) {
            store.settle();
        }
        control.guardWrite();
        whenDurable.accept(fence.directory());
        ControlFile result = finishLog(limits);
        stopWriting();
        fence.lift(result);
        ended = true;
    }

    private ControlFile finishLog(FrozenLimits limits) {
        if (wal != null) {
            return wal.finish(limits);
        }
        // PostgreSQL 14 reads the limits from the checkpoint record, which only WAL can replace. A slice's control
        // file is what ties it to its origin.
        ControlFile saved = fence.saved();
        return saved.version().has(Feature.LIMITS_FROM_CONTROL_FILE) && !slice ? saved.withLimits(limits) : saved;
    }

    private void stopWriting() {
        if (store != null) {
            store.close();
        }
        for (Closeable log : logs) {
            try {
                log.close();
            } catch (IOException e) {
                // What counts has been synced, or recovery is about to read it back.
                LOG.log(System.Logger.Level.DEBUG, "A log could not be closed", e);
            }
        }
        logs.clear();
    }

    /**
     * Without a commit, keeps the work that was logged, as recovery after a crash would. If that fails too, the fence
     * stays and the error says so.
     */
    @Override
    public void close() {
        if (ended) {
            return;
        }
        ended = true;
        stopWriting();
        try {
            // A job that has lost its lease must not write, even to tidy up: the next owner will.
            control.guardWrite();
            if (Fence.isUp(storage, location.dataDirectory())) {
                fence.requireUnreplaced();
            }
            Recovery.takeOver(storage, location);
        } catch (ColdvacException e) {
            throw StandingFence.explain(storage, location, e);
        }
    }
}
