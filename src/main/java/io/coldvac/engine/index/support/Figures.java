package io.coldvac.engine.index.support;

import java.util.EnumMap;
import java.util.Map;

/** Sums of {@link Figure}s. One instance serves one thread. */
@SuppressWarnings("EnumOrdinal") // The ordinals never leave memory.
public final class Figures {
    private static final Figure[] ALL = Figure.values();

    private final long[] sums = new long[ALL.length];

    public void add(Figure figure, long amount) {
        sums[figure.ordinal()] += amount;
    }

    public long get(Figure figure) {
        return sums[figure.ordinal()];
    }

    void addAll(Figures other) {
        for (int i = 0; i < sums.length; i++) {
            sums[i] += other.sums[i];
        }
    }

    /** The sums of these figures, in a map to which more can be added. */
    public Map<Figure, Number> select(Figure... figures) {
        Map<Figure, Number> selected = new EnumMap<>(Figure.class);
        for (Figure figure : figures) {
            selected.put(figure, get(figure));
        }
        return selected;
    }

    /** The same, along with the number of TIDs and the figures of pgstattuple. */
    public Map<Figure, Number> selectWithItems(Figure... figures) {
        Map<Figure, Number> selected = select(figures);
        selected.putAll(select(
                Figure.HEAP_TIDS,
                Figure.TUPLE_COUNT,
                Figure.TUPLE_LEN,
                Figure.DEAD_TUPLE_COUNT,
                Figure.DEAD_TUPLE_LEN,
                Figure.FREE_SPACE));
        return selected;
    }

    /** To two decimal places. */
    public static double percent(long part, long whole) {
        return whole == 0 ? 0 : Math.round(10_000.0 * part / whole) / 100.0;
    }
}
