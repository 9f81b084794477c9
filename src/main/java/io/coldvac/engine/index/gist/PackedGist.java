package io.coldvac.engine.index.gist;

import static java.util.stream.Collectors.partitioningBy;

import io.coldvac.engine.format.Feature;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.PackedIndex;
import io.coldvac.engine.index.support.Box;
import io.coldvac.engine.index.support.IndexTuple;
import io.coldvac.engine.index.support.KeySample;
import io.coldvac.engine.index.support.KeySample.Entry;
import io.coldvac.engine.index.support.Network;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongPredicate;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** The size of a new GiST index on points, boxes, polygons, circles, ranges or addresses, by a model of its build. */
public final class PackedGist<K> implements PackedIndex {
    private static final int HAS_NULLS = 0x8000;
    private static final long EVEN_BITS = 0x5555_5555_5555_5555L;

    /** How full pages get whose entries cannot be told apart. */
    private static final double EQUAL_KEYS_DENSITY = 0.6;

    /** Reads a key from the bytes between two places. */
    private interface Keys<K> {
        @Nullable
        K read(Page page, int at, int end);
    }

    private final Keys<K> keys;
    private final ToDoubleFunction<List<Entry<K>>> model;
    private final KeySample<K> sample = new KeySample<>();

    private PackedGist(Keys<K> keys, ToDoubleFunction<List<Entry<K>>> model) {
        this.keys = keys;
        this.model = model;
    }

    /** Empty for another operator class, and for a build that is told to use buffers. */
    public static Optional<PackedIndex> of(Build build) {
        if (build.options().getOrDefault("buffering", "").equalsIgnoreCase("on")) {
            return Optional.empty();
        }
        int room = GistModel.PAGE_ROOM - Page.BYTES * (100 - build.fillfactor(90)) / 100;
        boolean resplits = build.version().has(Feature.SPLITS_IN_SORTED_BUILDS);
        GistModel plane = new GistModel(2, room);
        GistModel line = new GistModel(1, room);
        Comparator<Box> byZOrder = Comparator.comparingLong(PackedGist::zOrder);
        Comparator<Box> byBounds = Comparator.comparingDouble(Box::left).thenComparingDouble(Box::right);
        return Optional.ofNullable(
                switch (build.operatorClass()) {
                    case "gist_point_consistent" ->
                        new PackedGist<Box>(Box::ofBox, all -> plane.pagesAfterSorting(all, byZOrder, resplits));
                    case "gist_box_consistent", "gist_poly_consistent", "gist_circle_consistent" ->
                        new PackedGist<Box>(Box::ofBox, plane::pagesAfterInserting);
                    case "range_gist_consistent" ->
                        build.version().has(Feature.SORTED_RANGE_BUILDS)
                                ? new PackedGist<Box>(Box::ofRange, all -> line.pagesAfterSorting(all, byBounds, true))
                                : new PackedGist<Box>(Box::ofRange, line::pagesAfterInserting);
                    case "inet_gist_consistent" ->
                        new PackedGist<Network>(
                                (page, at, end) -> Network.of(page, at, at + 4, end), all -> triePages(all, room));
                    default -> null;
                });
    }

    /** Whether a vacuum has taken entries off this page since the index was built. */
    public static boolean wasVacuumed(Page page) {
        return !page.isNew() && GistPage.has(page, GistPage.TUPLES_DELETED | GistPage.DELETED);
    }

    @Override
    public void count(int block, Page page, long[] tids, int count, LongPredicate kept) {
        for (int offset = 1; count > 0 && offset <= page.maxOffset(); offset++) {
            int start = page.item(offset, IndexTuple.HEADER_BYTES);
            long header = page.i64(start);
            int bytes = IndexTuple.size(header);
            if (kept.test(IndexTuple.tid(header))) {
                K key = (IndexTuple.info(header) & HAS_NULLS) != 0
                        ? null
                        : keys.read(page, start + IndexTuple.HEADER_BYTES, start + bytes);
                sample.add(IndexTuple.tid(header), bytes, key);
            }
        }
    }

    @Override
    public long pages(Map<String, Number> figures, double keptShare) {
        List<Entry<K>> entries = sample.inHeapOrder();
        double keyed = entries.isEmpty() ? 0 : model.applyAsDouble(entries) * sample.scale();
        return Math.max(1, Math.round(keyed + sample.keylessBytes() / EQUAL_KEYS_DENSITY / GistModel.PAGE_ROOM));
    }

    /** Addresses are split at the first bit in which they differ, so the order of their arrival hardly matters. */
    private static double triePages(List<Entry<Network>> entries, int room) {
        double leaves = trieLeaves(entries, 0, room);
        double downlinkBytes = leaves * (entries.getFirst().bytes() + Integer.BYTES);
        return leaves > 1 ? leaves + Math.ceil(downlinkBytes / EQUAL_KEYS_DENSITY / room) : 1;
    }

    private static double trieLeaves(List<Entry<Network>> entries, int level, int room) {
        long bytes = entries.stream()
                .mapToLong(entry -> entry.bytes() + Integer.BYTES)
                .sum();
        if (bytes <= room) {
            return Math.min(1, entries.size());
        }
        if (entries.stream().allMatch(entry -> entry.key().branch(level) == Network.END)) {
            return Math.ceil(bytes / EQUAL_KEYS_DENSITY / room);
        }
        return entries.stream().collect(partitioningBy(entry -> entry.key().branch(level) == 1)).values().stream()
                .mapToDouble(half -> trieLeaves(half, level + 1, room))
                .sum();
    }

    /** The bits of both coordinates in turn, as a signed number. */
    private static long zOrder(Box point) {
        return (spread(point.bottom()) << 1 | spread(point.left())) ^ Long.MIN_VALUE;
    }

    private static long spread(double coordinate) {
        int bits = Float.floatToIntBits((float) coordinate);
        return Long.expand(Integer.toUnsignedLong(bits < 0 ? ~bits : bits | Integer.MIN_VALUE), EVEN_BITS);
    }

    @Override
    public boolean isRough() {
        return !sample.isRepresentative();
    }
}
