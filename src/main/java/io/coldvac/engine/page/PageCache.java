package io.coldvac.engine.page;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.log.Batch;
import io.coldvac.engine.log.RunBuffer;
import io.coldvac.engine.work.EngineThreads;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/** The pages that one {@link PageEditor} has at hand, and the reading of those that it has announced. */
final class PageCache {
    /** The open batch, the last one and what is read for the next. So few stay in the processor's own cache. */
    private static final int FEWEST_PAGES = 3 * Batch.MAX_ATOMIC_PAGES;

    /** While reads wait for a device. */
    static final int MOST_PAGES = 512;

    private static final int MOST_READS_IN_FLIGHT = 48;
    private static final int WINDOW_PAGES = 16;

    /** How far from the last one a block that is asked for is sought among the announced ones. */
    private static final int SOUGHT_BEHIND = 16;

    private static final int SOUGHT_AHEAD = 4096;

    private final PageStore store;
    private final Fork fork;
    private final long sequenceAtStart;
    private final List<RunBuffer> memory = new ArrayList<>();
    private final Deque<Page> spare = new ArrayDeque<>();

    /** Least recently used first. */
    private final Map<Integer, Entry> entries = new LinkedHashMap<>(16, 0.75f, true);

    private final BitSet committed = new BitSet();
    private int[] upcoming = new int[0];
    private int nextUpcoming;
    private boolean slowReads;
    private int unchargedReads;

    /** Adjacent blocks from one read, not yet checked, in the first slots of the first buffer. */
    private int windowStart;

    private int windowEnd;

    /** One page. It stays as long as it has a slot in the editor's open batch. */
    static final class Entry {
        static final int UNPINNED = -1;

        final int block;
        final Page page;
        int slot = UNPINNED;

        private Entry(int block, Page page) {
            this.block = block;
            this.page = page;
        }

        boolean isPinned() {
            return slot != UNPINNED;
        }
    }

    PageCache(EditPass pass) {
        this.store = pass.store;
        this.fork = pass.fork;
        this.sequenceAtStart = pass.sequenceAtStart;
    }

    void announce(int[] blocks) {
        upcoming = blocks;
        nextUpcoming = 0;
    }

    /** The page, read and checked if it is not at hand. */
    Entry get(int block) {
        Entry entry = entries.get(block);
        if (entry == null && !isInWindow(block) && findAnnounced(block)) {
            if (slowReads) {
                readOverlapping();
                entry = entries.get(block);
            } else {
                readWindow();
            }
        }
        return entry != null ? entry : remember(block, isInWindow(block) ? copyFromWindow(block) : readAlone(block));
    }

    /** A page of zeros in the block's place. */
    Entry blank(int block) {
        Entry entry = entries.get(block);
        if (entry == null) {
            entry = new Entry(block, freshPage());
            entries.put(block, entry);
        }
        entry.page.clear();
        return entry;
    }

    void noteCommitted(int block) {
        committed.set(block);
    }

    void charge(int pagesDirtied) {
        store.control().charge(unchargedReads, pagesDirtied);
        unchargedReads = 0;
    }

    void close() {
        entries.clear();
        spare.clear();
        windowEnd = windowStart;
        memory.forEach(RunBuffer::giveBack);
        memory.clear();
    }

    /** Moves {@link #nextUpcoming} to the block, if that is announced. */
    private boolean findAnnounced(int block) {
        int end = (int) Math.min(upcoming.length, (long) nextUpcoming + SOUGHT_AHEAD);
        for (int i = Math.max(0, nextUpcoming - SOUGHT_BEHIND); i < end; i++) {
            if (upcoming[i] == block) {
                nextUpcoming = i;
                return true;
            }
        }
        return false;
    }

    /** The window's copy of a page that this editor has committed may be from before that. */
    private boolean isInWindow(int block) {
        return block >= windowStart && block < windowEnd && !committed.get(block);
    }

    private void readWindow() {
        int first = upcoming[nextUpcoming];
        if (first < 0 || first >= fork.blocks()) {
            return;
        }
        int leftInRun = ScanOptions.RUN_BLOCKS - first % ScanOptions.RUN_BLOCKS;
        int most = Math.min(
                Math.min(WINDOW_PAGES, store.options().ioCombineBlocks()),
                Math.min(Math.min(leftInRun, fork.blocks() - first), upcoming.length - nextUpcoming));
        int length = 0;
        while (length < most && upcoming[nextUpcoming + length] == first + length && !committed.get(first + length)) {
            length++;
        }
        if (length > 1) {
            if (memory.isEmpty()) {
                addMemory();
            }
            windowStart = first;
            windowEnd = first;
            long began = System.nanoTime();
            fork.readRaw(first, memory.getFirst().slots(0, length), sequenceAtStart);
            noteRead(began, length);
            windowEnd = first + length;
        }
    }

    private Page copyFromWindow(int block) {
        Page page = freshPage();
        page.copyFrom(memory.getFirst().page(block - windowStart));
        fork.check(block, page);
        return page;
    }

    private Page readAlone(int block) {
        Page page = freshPage();
        long began = System.nanoTime();
        fork.read(block, page, lastChangeOf(block));
        noteRead(began, 1);
        return page;
    }

    private void noteRead(long beganNanos, int blocks) {
        long nanos = System.nanoTime() - beganNanos;
        store.control().io().readWaitNanos.add(nanos);
        slowReads = RunRead.isSlow(nanos, 1, blocks);
    }

    private void readOverlapping() {
        int limit = Math.min(MOST_READS_IN_FLIGHT, store.options().ioConcurrency());
        if (limit <= 1) {
            return;
        }
        Map<Integer, CompletableFuture<Page>> reads = new LinkedHashMap<>();
        AtomicBoolean slow = new AtomicBoolean();
        for (; nextUpcoming < upcoming.length && reads.size() < limit; nextUpcoming++) {
            int block = upcoming[nextUpcoming];
            if (!entries.containsKey(block) && !reads.containsKey(block)) {
                reads.put(block, startRead(block, slow));
            }
        }
        // A read that failed is repeated, and reported, if its page is really asked for.
        reads.values()
                .removeIf(read -> read.handle((_, failure) -> failure != null).join());
        reads.forEach((block, read) -> remember(block, read.join()));
        slowReads = slow.get();
    }

    private CompletableFuture<Page> startRead(int block, AtomicBoolean slow) {
        Page page = freshPage();
        long sequence = lastChangeOf(block);
        return EngineThreads.async(() -> {
                    long began = System.nanoTime();
                    fork.read(block, page, sequence);
                    slow.compareAndSet(false, RunRead.isSlow(System.nanoTime() - began, 1, 1));
                })
                .thenApply(_ -> page);
    }

    /** A read that waited for all the editor's batches would cost a sync for each of them. */
    private long lastChangeOf(int block) {
        return block >= 0 && committed.get(block) ? fork.lastSequence() : sequenceAtStart;
    }

    private Entry remember(int block, Page page) {
        Entry entry = new Entry(block, page);
        entries.put(block, entry);
        if (++unchargedReads >= ScanOptions.RUN_BLOCKS) {
            charge(0);
        }
        return entry;
    }

    private Page freshPage() {
        while (entries.size() >= (slowReads ? MOST_PAGES : FEWEST_PAGES)) {
            Iterator<Entry> byAge = entries.values().iterator();
            Entry oldest = byAge.next();
            while (oldest.isPinned()) {
                oldest = byAge.next();
            }
            byAge.remove();
            spare.addFirst(oldest.page);
        }
        if (spare.isEmpty()) {
            addMemory();
        }
        return spare.removeFirst();
    }

    private void addMemory() {
        RunBuffer buffer = RunBuffer.take();
        for (int slot = memory.isEmpty() ? WINDOW_PAGES : 0; slot < ScanOptions.RUN_BLOCKS; slot++) {
            spare.add(buffer.page(slot));
        }
        memory.add(buffer);
    }
}
