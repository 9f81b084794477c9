package io.coldvac.engine.index.gin;

import io.coldvac.engine.format.Bytes;
import io.coldvac.engine.format.CorruptPageException;
import io.coldvac.engine.format.LinePointer;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.PackedIndex;
import io.coldvac.engine.index.support.IndexTuple;
import io.coldvac.engine.page.Fork;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongPredicate;

/**
 * The size of a GIN index after a build. Each key's kept TIDs are measured as gaps between their new places, and stay in
 * the entry or get a posting tree by that size. It takes eight bytes for each page, and the keys of the pending list.
 */
public final class PackedGin implements PackedIndex {
    private static final int MAX_ENTRY_BYTES = 2712;
    private static final int ENTRY_PAGE_BYTES = GinPage.SPECIAL - Page.HEADER_BYTES;
    private static final int SLOT_BYTES = 4;
    /** The gaps on a full leaf of a posting tree, after the headers of its segments and the room that none fits. */
    private static final int LEAF_GAP_BYTES = 7800;

    private static final int DOWNLINKS_PER_PAGE = 815;
    /** The default maintenance_work_mem. A build that needs more inserts its keys in several rounds. */
    private static final long BUILD_MEMORY_BYTES = 64 << 20;

    /** The bytes that a key's TIDs take as gaps. */
    private final class Gaps {
        long bytes;
        private long previous = -1;

        void add(long tid) {
            long place = build.newPlace().applyAsLong(tid);
            long gap = previous < 0 ? 1 : Math.max(1, Math.abs(place - previous));
            bytes += Math.ceilDiv(Long.SIZE - Long.numberOfLeadingZeros(gap), 7);
            previous = place;
        }
    }

    private record Tree(int keyBytes, long pendingBytes) {}

    private final Build build;
    private final Map<ByteBuffer, Gaps> pending = new ConcurrentHashMap<>();
    private final Map<Integer, Tree> trees = new ConcurrentHashMap<>();
    private final int[] leafBytes;
    private final int[] parents;

    private final LongAdder entries = new LongAdder();
    private final LongAdder entryBytes = new LongAdder();
    private final LongAdder squaredEntryBytes = new LongAdder();
    private final LongAdder allKeyBytes = new LongAdder();
    private final LongAdder allGapBytes = new LongAdder();
    private final LongAdder treePages = new LongAdder();

    public PackedGin(Fork fork, Build build) {
        this.build = build;
        leafBytes = new int[fork.blocks()];
        parents = new int[fork.blocks()];
        readPendingList(fork);
    }

    private void readPendingList(Fork fork) {
        LongPredicate kept = build.kept().get();
        Set<Integer> seen = new HashSet<>();
        Page page = Page.allocate();
        for (int block = GinMeta.read(fork).head();
                block > 0 && block < fork.blocks() && seen.add(block);
                block = GinPage.right(page)) {
            fork.read(block, page);
            try {
                for (int offset = 1; offset <= page.maxOffset(); offset++) {
                    int linePointer = page.linePointer(offset);
                    long header = IndexTuple.header(page, offset, linePointer, page.upper(), GinPage.SPECIAL);
                    if (kept.test(IndexTuple.tid(header))) {
                        ByteBuffer key = key(page, LinePointer.offset(linePointer), IndexTuple.size(header));
                        pending.computeIfAbsent(key, _ -> new Gaps()).add(IndexTuple.tid(header));
                    }
                }
            } catch (CorruptPageException e) {
                throw fork.corrupt(block, String.valueOf(e.getMessage()));
            }
        }
    }

    private static ByteBuffer key(Page page, int start, int keyBytes) {
        return ByteBuffer.wrap(page.bytes()
                .asSlice(start + IndexTuple.HEADER_BYTES, keyBytes - IndexTuple.HEADER_BYTES)
                .toArray(ValueLayout.JAVA_BYTE));
    }

    @Override
    public void count(int block, Page page, long[] tids, int count, LongPredicate kept) {
        switch (GinPage.typeOf(block, page, parents.length)) {
            case ENTRY_LEAF -> countEntries(page, tids, kept);
            case DATA_LEAF -> leafBytes[block] = (int) gapBytes(tids, 0, count, kept);
            case DATA_INTERNAL -> Arrays.stream(GinPage.children(page)).forEach(child -> parents[child] = block);
            case META, NEW, DELETED, PENDING, ENTRY_INTERNAL -> {}
        }
    }

    private void countEntries(Page page, long[] tids, LongPredicate kept) {
        for (int offset = 1, first = 0; offset <= page.maxOffset(); offset++) {
            int start = LinePointer.offset(page.linePointer(offset));
            long header = page.i64(start);
            int count = EntryLeaf.inlineCount(header);
            int keyBytes = count == 0 ? IndexTuple.size(header) : EntryLeaf.keyBytes(header);
            Gaps waiting = pending.isEmpty() ? null : pending.remove(key(page, start, keyBytes));
            long pendingBytes = waiting == null ? 0 : waiting.bytes;
            if (EntryLeaf.hasTree(header)) {
                trees.put(IndexTuple.block(header), new Tree(keyBytes, pendingBytes));
            } else {
                addKey(keyBytes, pendingBytes + gapBytes(tids, first, count, kept));
            }
            first += count;
        }
    }

    private long gapBytes(long[] tids, int first, int count, LongPredicate kept) {
        Gaps gaps = new Gaps();
        for (int i = first; i < first + count; i++) {
            if (kept.test(tids[i])) {
                gaps.add(tids[i]);
            }
        }
        return gaps.bytes;
    }

    private void addKey(int keyBytes, long gapBytes) {
        if (gapBytes == 0) {
            return;
        }
        // The first TID is in the list's header, and was counted as one byte.
        long inline = keyBytes + PostingLists.HEADER_BYTES + gapBytes - 1;
        long bytes = (long) SLOT_BYTES + Bytes.align(inline <= MAX_ENTRY_BYTES ? (int) inline : keyBytes);
        if (inline > MAX_ENTRY_BYTES) {
            long leaves = Math.ceilDiv(gapBytes, LEAF_GAP_BYTES);
            treePages.add(leaves + (leaves > 1 ? Math.ceilDiv(leaves, DOWNLINKS_PER_PAGE) : 0));
        }
        entries.increment();
        entryBytes.add(bytes);
        squaredEntryBytes.add(bytes * bytes);
        allKeyBytes.add(keyBytes);
        allGapBytes.add(gapBytes);
    }

    @Override
    public long pages(Map<String, Number> figures, double keptShare) {
        Map<Integer, Long> bytesByRoot = new HashMap<>();
        for (int block = 0; block < parents.length; block++) {
            if (leafBytes[block] > 0) {
                bytesByRoot.merge(rootOf(block), (long) leafBytes[block], Long::sum);
            }
        }
        trees.forEach(
                (root, tree) -> addKey(tree.keyBytes(), tree.pendingBytes() + bytesByRoot.getOrDefault(root, 0L)));
        pending.forEach((key, gaps) -> addKey(IndexTuple.HEADER_BYTES + key.capacity(), gaps.bytes));
        double bytes = (double) entryBytes.sum();
        long level = entryPages(bytes, squaredEntryBytes.sum() / Math.max(1, bytes));
        long pages = 1 + treePages.sum() + level;
        while (level > 1) {
            double downlinkBytes = SLOT_BYTES + (double) allKeyBytes.sum() / entries.sum();
            level = Math.min(entryPages(level * downlinkBytes, downlinkBytes), level - 1);
            pages += level;
        }
        return pages;
    }

    /** The bound on the steps is for damaged links. */
    private int rootOf(int leaf) {
        int block = leaf;
        for (int steps = 0; parents[block] != 0 && steps < Integer.SIZE; steps++) {
            block = parents[block];
        }
        return block;
    }

    /** Keys arrive in order and a full page splits in the middle, so all but the last stay just over half full. */
    private static long entryPages(double bytes, double typicalEntryBytes) {
        double left = ENTRY_PAGE_BYTES / 2.0 + 0.75 * typicalEntryBytes;
        return 1 + (long) Math.ceil(Math.max(0, bytes - ENTRY_PAGE_BYTES) / left);
    }

    /** In memory a key takes about 128 bytes, and a TID about four times its gap. */
    @Override
    public boolean isRough() {
        return 128 * entries.sum() + 4 * allGapBytes.sum() > BUILD_MEMORY_BYTES;
    }
}
