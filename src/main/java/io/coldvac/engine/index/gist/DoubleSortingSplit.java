package io.coldvac.engine.index.gist;

import io.coldvac.engine.index.support.Box;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * How PostgreSQL splits a page of boxes or ranges, after Korotkov: along the axis and at the place where the halves
 * overlap least or lie furthest apart, of those that leave each over 30% of the entries.
 */
final class DoubleSortingSplit {
    private static final float LEAST_SHARE = 0.3f;

    /** The first half ends at {@code end}, and the second begins at {@code start}. */
    private record Cut(int axis, double extent, double end, double start, int firstCount, float share, float overlap) {
        boolean beats(Cut other) {
            if (axis == other.axis) {
                return overlap < other.overlap || (overlap == other.overlap && share > other.share);
            }
            int order = Float.compare(Math.max(0, overlap), Math.max(0, other.overlap));
            return order < 0 || (order == 0 && extent > other.extent);
        }
    }

    private final List<Box> boxes;
    private final int axes;
    private @Nullable Cut best;

    private DoubleSortingSplit(List<Box> boxes, int axes) {
        this.axes = axes;
        this.boxes = boxes;
    }

    /** Two lists, neither empty, of at least two items. Ranges have one axis. */
    static <T> List<List<T>> halves(List<T> items, Function<T, Box> boxOf, int axes) {
        DoubleSortingSplit search =
                new DoubleSortingSplit(items.stream().map(boxOf).toList(), axes);
        for (int axis = 0; axis < axes; axis++) {
            search.sweep(axis);
        }
        Cut cut = search.best;
        List<T> ordered = new ArrayList<>(items);
        if (cut != null) {
            ordered.sort(Comparator.comparingDouble(item -> leaning(boxOf.apply(item), cut)));
        }
        int first = cut == null ? items.size() / 2 : cut.firstCount();
        return List.of(
                new ArrayList<>(ordered.subList(0, first)), new ArrayList<>(ordered.subList(first, items.size())));
    }

    /** Lowest for what fits only the first half, and highest for what fits only the second. */
    private static double leaning(Box box, Cut cut) {
        if (box.low(cut.axis()) < cut.start()) {
            return Double.NEGATIVE_INFINITY;
        }
        return box.high(cut.axis()) > cut.end() ? Double.POSITIVE_INFINITY : box.low(cut.axis()) + box.high(cut.axis());
    }

    /** Tries each lower bound as the second half's start, and each upper bound as the first half's end. */
    private void sweep(int axis) {
        List<Box> byLow = sorted(box -> box.low(axis));
        List<Box> byHigh = sorted(box -> box.high(axis));
        int count = boxes.size();
        double extent = byHigh.getLast().high(axis) - byLow.getFirst().low(axis);

        double end = Double.NEGATIVE_INFINITY;
        for (int before = 1, within = 0; before < count; before++) {
            end = Math.max(end, byLow.get(before - 1).high(axis));
            double start = byLow.get(before).low(axis);
            while (within < count && byHigh.get(within).high(axis) <= end) {
                within++;
            }
            if (start != byLow.get(before - 1).low(axis)) {
                consider(axis, extent, end, start, before, within);
            }
        }
        double start = Double.POSITIVE_INFINITY;
        for (int within = count - 1, before = count; within > 0; within--) {
            start = Math.min(start, byHigh.get(within).low(axis));
            end = byHigh.get(within - 1).high(axis);
            while (before > 0 && byLow.get(before - 1).low(axis) >= start) {
                before--;
            }
            if (end != byHigh.get(within).high(axis)) {
                consider(axis, extent, end, start, before, within);
            }
        }
    }

    private void consider(int axis, double extent, double end, double start, int leastFirst, int mostFirst) {
        int count = boxes.size();
        int first = Math.max(leastFirst, Math.min(count / 2, mostFirst));
        float share = (float) Math.min(first, count - first) / count;
        if (share > LEAST_SHARE) {
            // For ranges, a gap of any width is as good as none.
            double overlap = axes == 1 ? Math.max(0, end - start) : (end - start) / extent;
            Cut cut = new Cut(axis, extent, end, start, first, share, (float) overlap);
            if (best == null || cut.beats(best)) {
                best = cut;
            }
        }
    }

    private List<Box> sorted(ToDoubleFunction<Box> bound) {
        return boxes.stream().sorted(Comparator.comparingDouble(bound)).toList();
    }
}
