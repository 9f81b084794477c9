package io.coldvac.engine.index.btree;

import io.coldvac.engine.format.Bytes;
import io.coldvac.engine.format.LinePointer;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.PackedIndex;
import io.coldvac.engine.index.support.IndexTuple;
import io.coldvac.engine.index.support.Pages;
import io.coldvac.engine.page.Fork;
import java.util.Comparator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongPredicate;

/**
 * The size of a B-tree after a build. The kept TIDs of each key are cut into posting lists as the build cuts them, and
 * leaves are filled by its rules with tuples drawn from those. It takes 32 bytes for each page if the index deduplicates.
 */
public final class PackedBtree implements PackedIndex {
    private static final int MAX_POSTING_BYTES = 808;
    private static final int INTERNAL_FILLFACTOR = 70;
    private static final int SLOT_BYTES = 4;
    /** Enough to know the tuples on a leaf to a few parts in a thousand. */
    private static final int MOST_DRAWS = 200_000;

    /** A leaf tuple: the bytes of its header and key, and its TIDs. */
    private record Shape(int keyBytes, int tids) {
        int bytes() {
            return tids == 1 ? keyBytes : Bytes.align(keyBytes + tids * IndexTuple.TID_BYTES);
        }
    }

    private final int fillfactor;
    private final boolean deduplicates;
    private final Map<Shape, LongAdder> tuples = new ConcurrentHashMap<>();
    private final LongAdder highKeys = new LongAdder();
    private final LongAdder highKeyBytes = new LongAdder();

    /** A key can span leaves. So the first and last key of each, at 2n and 2n + 1, wait for their neighbours. */
    private final long[] edgeHashes;

    private final char[] edgeBytes;
    private final char[] edgeTids;
    private final int[] lefts;
    private final int[] rights;

    public PackedBtree(Fork fork, Build build) {
        fillfactor = build.fillfactor(90);
        deduplicates =
                build.deduplicates() && Pages.readMetapage(fork, page -> page.u8(BtreeMeta.ALL_EQUAL_IMAGE) == 1);
        int blocks = deduplicates ? fork.blocks() : 0;
        edgeHashes = new long[2 * blocks];
        edgeBytes = new char[2 * blocks];
        edgeTids = new char[2 * blocks];
        lefts = new int[blocks];
        rights = new int[blocks];
    }

    @Override
    public void count(int block, Page page, long[] tids, int count, LongPredicate kept) {
        if (block == Pages.METAPAGE
                || page.isNew()
                || !BtreePage.has(page, BtreePage.LEAF)
                || BtreePage.has(page, BtreePage.DELETED)) {
            return;
        }
        if (BtreePage.right(page) != BtreePage.NONE && !BtreePage.has(page, BtreePage.HALF_DEAD)) {
            highKeys.increment();
            highKeyBytes.add(LinePointer.length(page.linePointer(BtreePage.HIGH_KEY)));
        }
        if (deduplicates) {
            lefts[block] = BtreePage.left(page);
            rights[block] = BtreePage.right(page);
        }
        int position = 0;
        int edge = 2 * block;
        long hash = 0;
        int bytes = 0;
        int run = 0;
        for (int offset = BtreePage.firstDataOffset(page); offset <= page.maxOffset(); offset++) {
            int start = LinePointer.offset(page.linePointer(offset));
            long header = page.i64(start);
            int entryTids = BtreeLeaf.tidCount(header);
            int keyBytes = BtreeLeaf.keyBytes(header);
            long keyHash = deduplicates ? hash(page, start, keyBytes) : 0;
            if (run > 0 && (keyBytes != bytes || keyHash != hash)) {
                endKey(edge == 2 * block ? edge++ : -1, hash, bytes, run);
                run = 0;
            }
            hash = keyHash;
            bytes = keyBytes;
            for (int end = position + entryTids; position < end; position++) {
                run += kept.test(tids[position]) ? 1 : 0;
            }
        }
        endKey(edge, hash, bytes, run);
    }

    private static long hash(Page page, int start, int keyBytes) {
        long hash = keyBytes;
        for (int at = IndexTuple.HEADER_BYTES; at < keyBytes; at += Long.BYTES) {
            hash = Long.rotateLeft((hash ^ page.i64(start + at)) * 0x9E3779B97F4A7C15L, 29);
        }
        return hash;
    }

    private void endKey(int edge, long hash, int keyBytes, int tids) {
        if (deduplicates && edge >= 0) {
            edgeHashes[edge] = hash;
            edgeBytes[edge] = (char) keyBytes;
            edgeTids[edge] = (char) tids;
        } else {
            addKey(keyBytes, tids);
        }
    }

    private void addKey(int keyBytes, long tids) {
        int most = deduplicates ? Math.max(1, (MAX_POSTING_BYTES - keyBytes) / IndexTuple.TID_BYTES) : 1;
        if (tids >= most) {
            tuples.computeIfAbsent(new Shape(keyBytes, most), _ -> new LongAdder())
                    .add(tids / most);
        }
        if (tids % most > 0) {
            tuples.computeIfAbsent(new Shape(keyBytes, (int) (tids % most)), _ -> new LongAdder())
                    .increment();
        }
    }

    /** Walks the leaves from the leftmost. Each is taken once, so damaged links can neither loop nor lose a leaf. */
    private void joinEdges() {
        for (int block = 1; block < lefts.length; block++) {
            if (lefts[block] == BtreePage.NONE) {
                joinEdgesFrom(block);
            }
        }
        for (int block = 1; block < lefts.length; block++) {
            joinEdgesFrom(block);
        }
    }

    private void joinEdgesFrom(int first) {
        int open = 0;
        long run = 0;
        int block = first;
        while (block != BtreePage.NONE) {
            for (int edge = 2 * block; edge < 2 * block + 2; edge++) {
                if (edgeTids[edge] > 0 && edgeHashes[edge] != edgeHashes[open]) {
                    addKey(edgeBytes[open], run);
                    run = 0;
                }
                open = edgeTids[edge] > 0 ? edge : open;
                run += edgeTids[edge];
                edgeTids[edge] = 0;
            }
            int right = rights[block];
            rights[block] = BtreePage.NONE;
            block = right;
        }
        addKey(edgeBytes[open], run);
    }

    @Override
    public long pages(Map<String, Number> figures, double keptShare) {
        joinEdges();
        TreeMap<Long, Shape> byRank = new TreeMap<>();
        long total = 0;
        long keyBytes = 0;
        for (Shape shape : tuples.keySet().stream()
                .sorted(Comparator.comparingInt(Shape::keyBytes).thenComparingInt(Shape::tids))
                .toList()) {
            long count = Objects.requireNonNull(tuples.get(shape)).sum();
            byRank.put(total, shape);
            total += count;
            keyBytes += count * shape.keyBytes();
        }
        if (total == 0) {
            return 1;
        }
        long level = fill(byRank, total, fillfactor, true);
        long pages = 1 + level;
        long pivotBytes = highKeys.sum() > 0 ? highKeyBytes.sum() / highKeys.sum() : keyBytes / total;
        TreeMap<Long, Shape> pivots = new TreeMap<>(Map.of(0L, new Shape((int) pivotBytes, 1)));
        while (level > 1) {
            level = Math.min(fill(pivots, level, INTERNAL_FILLFACTOR, false), Math.ceilDiv(level, 2));
            pages += level;
        }
        return pages;
    }

    /** The pages of one level. When a page is full, its last tuple moves on to the next and leaves a high key behind. */
    private static long fill(NavigableMap<Long, Shape> byRank, long total, int fillfactor, boolean leaves) {
        int empty = BtreePage.SPECIAL - Page.HEADER_BYTES - 2 * SLOT_BYTES;
        int reserve = Page.BYTES * (100 - fillfactor) / 100;
        SplittableRandom random = new SplittableRandom(total);
        long draws = Math.min(total, MOST_DRAWS);
        long pages = 1;
        int room = empty;
        int onPage = 0;
        Shape last = Objects.requireNonNull(byRank.firstEntry()).getValue();
        for (long i = 0; i < draws; i++) {
            // A stride that is prime and above any count of draws meets every rank once, in a mixed order.
            long rank = (i * 2_654_435_761L % draws * total + random.nextLong(total)) / draws;
            Shape next = Objects.requireNonNull(byRank.floorEntry(rank)).getValue();
            if (room < next.bytes() + Long.BYTES || (room + last.bytes() - last.keyBytes() < reserve && onPage > 1)) {
                pages++;
                // The first downlink of a page has no key.
                room = empty - (leaves ? last.bytes() : IndexTuple.HEADER_BYTES) - SLOT_BYTES;
                onPage = 1;
            }
            room -= next.bytes() + SLOT_BYTES;
            onPage++;
            last = next;
        }
        return Math.round((double) pages * total / draws);
    }
}
