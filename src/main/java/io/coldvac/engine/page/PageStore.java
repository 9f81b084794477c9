package io.coldvac.engine.page;

import io.coldvac.engine.commit.BufferBudget;
import io.coldvac.engine.commit.Committer;
import io.coldvac.engine.commit.DryRun;
import io.coldvac.engine.commit.Sink;
import io.coldvac.engine.edit.PageWatch;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.RelFileLocator;
import io.coldvac.engine.io.OpenFiles;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.log.Batch;
import io.coldvac.engine.log.Logs;
import io.coldvac.engine.log.RunBuffer;
import io.coldvac.engine.relation.RelationFile;
import io.coldvac.engine.relation.Segments;
import io.coldvac.engine.wal.PageRecords;
import io.coldvac.engine.work.WorkControl;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One job's access to the pages of a cluster. Any thread may use it; each fork has one writer at a time. */
public final class PageStore implements AutoCloseable {
    /** Written forks are kept until they are synced. One sync for many is far quicker than one for each. */
    private static final int MOST_UNSYNCED_FORKS = 1500;

    /** When descriptors are scarce, a sync of the whole store is worth its time if it frees this many forks. */
    private static final int FEWEST_UNSYNCED_FORKS = OpenFiles.OWN_DESCRIPTORS / 2;

    /** Starting a worker costs about as much as this many blocks. */
    private static final int MIN_BLOCKS_PER_WORKER = 128;

    private record Key(RelFileLocator locator, ForkType type) {}

    private final OpenFiles files;
    private final ControlFile controlFile;
    private final boolean checksums;
    private final long checkpointLsn;
    private final ScanOptions options;
    private final WorkControl control;
    private final BufferBudget buffers;
    private final Sink sink;
    private final CacheBypass bypass = new CacheBypass(this);
    private final Map<Key, Fork> forks = new HashMap<>();
    private volatile long unloggedLsn;

    private PageStore(
            Storage storage,
            ControlFile controlFile,
            ScanOptions options,
            WorkControl control,
            Function<PageStore, Sink> sinks) {
        this.files = new OpenFiles(storage);
        this.controlFile = controlFile;
        this.checksums = controlFile.hasChecksums();
        this.checkpointLsn = controlFile.checkpointLsn();
        this.options = options;
        this.control = control;
        this.buffers = new BufferBudget(options.bufferBytes(), control.io());
        this.sink = sinks.apply(this);
    }

    public static PageStore readOnly(
            Storage storage, ControlFile controlFile, ScanOptions options, WorkControl control) {
        return new PageStore(storage, controlFile, options, control, _ -> Sink.READ_ONLY);
    }

    /** Accepts changes and counts their bytes, as for a job with or without WAL, but writes nothing to the cluster. */
    public static PageStore dryRun(
            Storage storage,
            ControlFile controlFile,
            ScanOptions options,
            WorkControl control,
            @Nullable PageRecords wal) {
        return new PageStore(
                storage, controlFile, options, control, store -> new DryRun(store.buffers, control.io(), wal));
    }

    /** The caller has raised the fence, and closes the logs after the store. */
    public static PageStore writing(
            Storage storage,
            ControlFile controlFile,
            ScanOptions options,
            WorkControl control,
            Path dataDirectory,
            Logs logs) {
        boolean inMemory = storage.isInMemory(dataDirectory);
        return new PageStore(
                storage,
                controlFile,
                options,
                control,
                store -> new Committer(
                        store.files, logs, store.buffers, control, store.checksums, options.ioConcurrency(), inMemory));
    }

    /** Has every changed page of a logged relation carry this LSN. For a store without WAL, before its first change. */
    public void stampWith(long lsn) {
        unloggedLsn = lsn;
    }

    /** False for a dry run and for a reader. */
    public boolean writes() {
        return sink.writes();
    }

    /**
     * For work that changes a relation's files past this store: does what has to come before any change to it, such as
     * stopping the followers.
     */
    public void announceRewrite(RelationFile relation) {
        sink.beforeChange(relation);
    }

    /** The LSN for the pages of such work, which may be 0. */
    public long rewriteLsn(RelationFile relation) {
        return relation.logged() ? unloggedLsn : 0;
    }

    /** The encode step of a changed page in {@code buffer}. A new page gets no LSN: it has to stay all zero. */
    void encodePage(Fork fork, RunBuffer buffer, int block, Page page, @Nullable PageWatch old) {
        if (unloggedLsn != 0 && fork.relation().logged() && !page.isNew()) {
            page.setLsn(unloggedLsn);
        }
        fork.log.encodePage(buffer, block, page, old, checksums);
    }

    /** Checks the fork's files. A missing visibility map or free space map has no blocks. */
    public Fork open(RelationFile relation, ForkType type) {
        Key key = new Key(relation.locator(), type);
        synchronized (forks) {
            Fork known = forks.get(key);
            if (known != null) {
                known.users++;
                return known;
            }
        }
        closeSyncedForks();
        Fork opened = openFiles(relation, type);
        synchronized (forks) {
            Fork fork = Objects.requireNonNullElse(forks.putIfAbsent(key, opened), opened);
            if (!fork.equals(opened)) {
                opened.segments.close();
            }
            fork.users++;
            return fork;
        }
    }

    private Fork openFiles(RelationFile relation, ForkType type) {
        Segments segments = new Segments(files, controlFile, relation, type, sink.writes(), control.io());
        try {
            Fork fork = new Fork(this, relation, type, segments);
            if (fork.blocks() > 0) {
                segments.checkAccess();
            }
            return fork;
        } catch (RuntimeException e) {
            segments.close();
            throw e;
        }
    }

    void release(Fork fork) {
        synchronized (forks) {
            if (--fork.users > 0 || !sink.release(fork.target)) {
                return;
            }
            forks.remove(new Key(fork.relation().locator(), fork.type()));
        }
        fork.segments.close();
    }

    /** Write-back has usually made most of them durable by now. A sync, which stops this worker, is the last resort. */
    private void closeSyncedForks() {
        if (!isCrowded(MOST_UNSYNCED_FORKS)) {
            return;
        }
        if (closeDurableForks() >= FEWEST_UNSYNCED_FORKS && isCrowded(MOST_UNSYNCED_FORKS * 3 / 4)) {
            sink.settle();
            closeDurableForks();
        }
    }

    private boolean isCrowded(int mostForks) {
        synchronized (forks) {
            return forks.size() >= mostForks || files.areScarce();
        }
    }

    /** Returns how many forks without a user are left. */
    private int closeDurableForks() {
        List<Fork> durable = new ArrayList<>();
        int left = 0;
        synchronized (forks) {
            for (Iterator<Fork> all = forks.values().iterator(); all.hasNext(); ) {
                Fork fork = all.next();
                if (fork.users == 0 && sink.isDurable(fork.target)) {
                    durable.add(fork);
                    all.remove();
                } else if (fork.users == 0) {
                    left++;
                }
            }
        }
        durable.forEach(fork -> fork.segments.close());
        return left;
    }

    /** How many workers beside the leader a scan of this many blocks has use for. */
    public static int usefulHelpers(long blocks) {
        return Math.clamp(blocks / MIN_BLOCKS_PER_WORKER - 1, 0, Integer.MAX_VALUE);
    }

    /** Scans with as many workers as the job may have. */
    public void scan(ScanRange range) {
        scan(List.of(range), Integer.MAX_VALUE);
    }

    /**
     * Visits the ranges, on the caller's thread and at most {@code maxHelpers} others, and commits the pages that the
     * visitors change. Returns how many workers were launched.
     */
    public int scan(List<ScanRange> ranges, int maxHelpers) {
        for (ScanRange range : ranges) {
            if (range.fork().lastSequence() > 0 && sink.isDurable(range.fork().target)) {
                range.fork().forgetWritten();
            }
        }
        List<Fork> direct = bypass.begin(ranges);
        try {
            return new Scan(this, ranges, maxHelpers).run();
        } finally {
            bypass.end(direct);
        }
    }

    /** Commits copies of at most one run's worth of whole pages as one batch. The old pages are not read. */
    public void put(Fork fork, boolean atomic, int[] blocks, Page[] pages) {
        enqueue(fork, atomic, blocks, pages);
        sink.flush(false);
    }

    /** As {@link #put}, but it only takes the batch's place in the order. A flush has to follow. */
    void enqueue(Fork fork, boolean atomic, int[] blocks, Page[] pages) {
        Objects.checkIndex(blocks.length - 1, atomic ? Batch.MAX_ATOMIC_PAGES : ScanOptions.RUN_BLOCKS);
        Arrays.stream(blocks).forEach(block -> Objects.checkIndex(block, fork.blocks()));
        RunBuffer buffer = buffers.acquire();
        Batch batch;
        try {
            batch = Batch.ofSlots(
                    fork.target,
                    atomic,
                    buffer,
                    blocks.clone(),
                    IntStream.range(0, blocks.length).toArray());
            for (int i = 0; i < blocks.length; i++) {
                batch.page(i).copyFrom(pages[i]);
                encodePage(fork, buffer, blocks[i], batch.page(i), null);
                fork.markWritten(blocks[i] / ScanOptions.RUN_BLOCKS, 1L << blocks[i]);
            }
            batch.encodeFor(fork.log);
        } catch (RuntimeException | Error e) {
            buffers.release(buffer);
            throw e;
        }
        sink.enqueue(batch);
    }

    /** Lengthens a visibility map or a free space map with zero pages, creating it if need be. */
    public void extend(Fork fork, int blocks) {
        if (blocks > fork.blocks()) {
            sink.extend(fork.target, fork.blocks(), blocks);
            fork.setBlocks(blocks);
        }
    }

    /** Shortens a main fork. */
    public void truncate(Fork fork, int blocks) {
        int oldBlocks = fork.blocks();
        if (blocks < oldBlocks) {
            fork.setBlocks(blocks);
            commit(Batch.ofTruncation(fork.target, oldBlocks, blocks));
        }
    }

    /** Says that the table's heap and indexes will not change again, so that a standby's readers may use it. */
    public void endTable(RelationFile heap) {
        commit(Batch.ofEndOfTable(heap));
    }

    /** Waits until all committed batches are safe in their log and written in place. */
    public void drain() {
        sink.drain();
    }

    /** Waits until all committed batches are durable in place. */
    public void settle() {
        sink.settle();
    }

    /** Stops the store's threads and closes its files. What was not settled is left to recovery. */
    @Override
    public void close() {
        try {
            sink.close();
        } finally {
            synchronized (forks) {
                forks.values().forEach(fork -> fork.segments.close());
                forks.clear();
            }
        }
    }

    private void commit(Batch batch) {
        sink.enqueue(batch.encodeFor(sink.logOf(batch.relation())));
        sink.flush(false);
    }

    long highestLsn() {
        return Math.max(Math.max(checkpointLsn, unloggedLsn), sink.highestLsn());
    }

    boolean hasChecksums() {
        return checksums;
    }

    Sink sink() {
        return sink;
    }

    BufferBudget buffers() {
        return buffers;
    }

    ScanOptions options() {
        return options;
    }

    public WorkControl control() {
        return control;
    }
}
