package io.coldvac.service.experiment;

import static java.util.Objects.requireNonNull;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.options.Setting;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The options that an experiment varies, each with its values in canonical form.
 *
 * @param axes in the order given; the last one varies fastest
 */
public record Grid(Map<String, List<Object>> axes) {
    static final int MAX_CELLS = 256;

    /** A single value stands for a list of one. */
    public static Grid parse(Map<String, ?> given) {
        Map<String, List<Object>> axes = new LinkedHashMap<>();
        long cells = 1;
        for (Map.Entry<String, ?> entry : given.entrySet()) {
            Setting option = Variant.SETTINGS.named(entry.getKey());
            List<?> typed =
                    entry.getValue() instanceof List<?> list ? list : Collections.singletonList(entry.getValue());
            cells *= typed.size();
            if (cells > MAX_CELLS) {
                throw invalid("The grid has more than " + MAX_CELLS + " cells. Split it into several experiments.");
            }
            if (axes.put(option.name(), values(option, typed)) != null) {
                throw invalid(option.name() + " is in the grid twice. Put all its values in one list.");
            }
        }
        return new Grid(axes);
    }

    /** Every combination. An empty grid has one cell, which changes nothing. */
    List<Map<String, Object>> cells() {
        List<Map<String, Object>> cells = List.of(Map.of());
        for (Map.Entry<String, List<Object>> axis : axes.entrySet()) {
            List<Map<String, Object>> longer = new ArrayList<>();
            for (Map<String, Object> cell : cells) {
                for (Object value : axis.getValue()) {
                    longer.add(new LinkedHashMap<>(cell));
                    longer.getLast().put(axis.getKey(), value);
                }
            }
            cells = longer;
        }
        return cells;
    }

    private static List<Object> values(Setting option, List<?> typed) {
        if (typed.isEmpty() || typed.stream().anyMatch(Objects::isNull)) {
            throw invalid("The grid needs a list of one or more values for " + option.name() + ", none of them null.");
        }
        return typed.stream()
                .map(value -> option.type().require(option.name(), requireNonNull(value)))
                .distinct()
                .toList();
    }

    private static ColdvacException invalid(String message) {
        return new ColdvacException(ErrorCode.INVALID_OPTION, message);
    }
}
