package io.coldvac.storage;

import static java.util.Objects.requireNonNull;

import io.coldvac.format.Page;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Random access to one fork, for one thread, with changes that span pages. Consecutive changes share a batch while
 * they fit, and a page that ends up as it was is not written.
 */
public final class PageEditor implements AutoCloseable {
    private static final int CACHE_PAGES = 512;
    private static final int PREFETCH_PAGES = 48;

    private final PageStore store;
    private final Fork fork;
    private final List<RunBuffer> memory = new ArrayList<>();
    private final Deque<Page> spare = new ArrayDeque<>();

    /** Least recently used first. */
    private final LinkedHashMap<Integer, Page> cache = new LinkedHashMap<>(16, 0.75f, true);

    /** The pages of the open batch, as they were before it. */
    private final TreeMap<Integer, Page> originals = new TreeMap<>();

    private final long sequenceAtStart;
    private final BitSet committed = new BitSet();

    private int[] upcoming = new int[0];
    private int nextUpcoming;
    private boolean slowReads;
    private int unchargedReads;

    PageEditor(PageStore store, Fork fork) {
        this.store = store;
        this.fork = fork;
        this.sequenceAtStart = fork.lastSequence();
    }

    /** Ends the last atomic change, and starts one of at most {@code maxPages}. */
    public void begin(int maxPages) {
        if (originals.size() + maxPages > Batch.MAX_ATOMIC_PAGES) {
            finish();
        }
    }

    /** The page, not to be changed. The view lasts for at least the next 64 reads. */
    public Page read(int block) {
        Page page = cache.get(block);
        if (page == null && slowReads) {
            readUpcoming(block);
            page = cache.get(block);
        }
        if (page == null) {
            page = freshPage();
            long began = System.nanoTime();
            fork.read(block, page, lastChangeOf(block));
            long nanos = System.nanoTime() - began;
            store.control().io().readWaitNanos.add(nanos);
            slowReads = RunRead.isSlow(nanos, 1, 1);
            remember(block, page);
        }
        return page;
    }

    /** The page, to be changed as part of the current change. The view lasts until the next {@link #begin}. */
    public Page edit(int block) {
        Page page = read(block);
        if (!originals.containsKey(block)) {
            addOriginal(block).copyFrom(page);
        }
        return page;
    }

    /** As {@link #edit}, but the page starts as zeros and its old bytes are not read, so they may be damaged. */
    public Page replace(int block) {
        Objects.checkIndex(block, fork.blocks());
        Page page = cache.get(block);
        if (page == null) {
            page = freshPage();
            cache.put(block, page);
        }
        page.clear();
        (originals.containsKey(block) ? originals.get(block) : addOriginal(block)).clear();
        return page;
    }

    private Page addOriginal(int block) {
        if (originals.size() == Batch.MAX_ATOMIC_PAGES) {
            throw new IllegalStateException("a change has more pages than it announced");
        }
        Page original = freshPage();
        originals.put(block, original);
        return original;
    }

    /** Announces blocks that will be read in about this order, so that slow reads can overlap. */
    public void prefetch(int[] blocks) {
        upcoming = blocks.clone();
        nextUpcoming = 0;
    }

    private void readUpcoming(int missed) {
        int start = nextUpcoming;
        while (start < upcoming.length && upcoming[start] != missed && start - nextUpcoming < CACHE_PAGES * 8) {
            start++;
        }
        int limit = Math.min(PREFETCH_PAGES, store.options().ioConcurrency());
        if (limit <= 1 || start == upcoming.length || upcoming[start] != missed) {
            return;
        }
        Map<Integer, CompletableFuture<?>> reads = new LinkedHashMap<>();
        Map<Integer, Page> pages = new HashMap<>();
        AtomicBoolean slow = new AtomicBoolean();
        for (nextUpcoming = start; nextUpcoming < upcoming.length && reads.size() < limit; nextUpcoming++) {
            int block = upcoming[nextUpcoming];
            if (!cache.containsKey(block) && !pages.containsKey(block)) {
                Page page = freshPage();
                pages.put(block, page);
                long sequence = lastChangeOf(block);
                reads.put(block, EngineThreads.async(() -> {
                    long began = System.nanoTime();
                    fork.read(block, page, sequence);
                    slow.compareAndSet(false, RunRead.isSlow(System.nanoTime() - began, 1, 1));
                }));
            }
        }
        // A read that failed is repeated, and reported, if its page is really asked for.
        reads.values()
                .removeIf(read -> read.handle((_, failure) -> failure != null).join());
        reads.keySet().forEach(block -> remember(block, requireNonNull(pages.get(block))));
        slowReads = slow.get();
    }

    /** A read that waited for all this editor's batches would cost a sync for each of them. */
    private long lastChangeOf(int block) {
        return block >= 0 && committed.get(block) ? fork.lastSequence() : sequenceAtStart;
    }

    private void remember(int block, Page page) {
        cache.put(block, page);
        if (++unchargedReads >= ScanOptions.RUN_BLOCKS) {
            charge(0);
        }
    }

    private void charge(int pagesDirtied) {
        store.control().charge(unchargedReads, pagesDirtied);
        unchargedReads = 0;
    }

    private Page freshPage() {
        if (spare.isEmpty() && cache.size() >= CACHE_PAGES) {
            var entries = cache.entrySet().iterator();
            var oldest = entries.next();
            while (originals.containsKey(oldest.getKey())) {
                oldest = entries.next();
            }
            spare.add(oldest.getValue());
            entries.remove();
        }
        if (spare.isEmpty()) {
            RunBuffer buffer = RunBuffer.take();
            memory.add(buffer);
            for (int slot = 0; slot < ScanOptions.RUN_BLOCKS; slot++) {
                spare.add(buffer.page(slot));
            }
        }
        return spare.removeFirst();
    }

    /** Commits all changes so far. */
    public void finish() {
        int[] blocks = originals.keySet().stream()
                .filter(block -> !cached(block).hasSameBytes(requireNonNull(originals.get(block))))
                .mapToInt(Integer::intValue)
                .toArray();
        spare.addAll(originals.values());
        originals.clear();
        if (blocks.length > 0) {
            Arrays.stream(blocks).forEach(committed::set);
            store.put(
                    fork,
                    true,
                    blocks,
                    Arrays.stream(blocks).mapToObj(this::cached).toArray(Page[]::new));
        }
        charge(blocks.length);
    }

    private Page cached(int block) {
        return requireNonNull(cache.get(block));
    }

    /** Drops what {@link #finish} has not committed. */
    @Override
    public void close() {
        cache.clear();
        originals.clear();
        spare.clear();
        memory.forEach(RunBuffer::giveBack);
        memory.clear();
    }
}
