package io.coldvac.engine.index.spgist;

import io.coldvac.engine.index.support.Box;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;

/** The operator classes that divide a plane. */
enum PlaneBranching implements Branching<Box> {
    /** Four quadrants around the points' mean. */
    QUAD,
    /** Two halves at the median, of y and of x in turn. */
    KD,
    /** Four quadrants around the medians of the lower and of the upper bounds. */
    RANGE;

    @Override
    public ToIntFunction<Box> split(List<Box> keys, int level) {
        return switch (this) {
            case QUAD -> {
                double x = mean(keys, Box::left);
                double y = mean(keys, Box::bottom);
                yield key -> quadrant(key.left() >= x, key.bottom() >= y);
            }
            case KD -> {
                int axis = 1 - level % 2;
                double middle = median(keys, key -> key.low(axis));
                yield key -> key.low(axis) < middle ? 0 : 1;
            }
            case RANGE -> {
                double lower = median(keys, Box::left);
                double upper = median(keys, Box::right);
                yield key -> quadrant(key.left() >= lower, key.right() >= upper);
            }
        };
    }

    /** Clockwise from the upper right, which is the order in which their leaves get a page. */
    private static int quadrant(boolean right, boolean above) {
        if (right) {
            return above ? 0 : 1;
        }
        return above ? 3 : 2;
    }

    private static double mean(List<Box> keys, ToDoubleFunction<Box> coordinate) {
        return keys.stream().mapToDouble(coordinate).average().orElseThrow();
    }

    private static double median(List<Box> keys, ToDoubleFunction<Box> coordinate) {
        return keys.stream().mapToDouble(coordinate).sorted().toArray()[keys.size() / 2];
    }
}
