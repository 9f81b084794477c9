package io.coldvac.service.experiment;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.options.ValueType;
import io.coldvac.engine.options.ValueTypes;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What an experiment is to run.
 *
 * @param base the options of all cells, which the grid overrides
 */
public record Experiment(Variant base, Grid grid, int repeats) {
    private static final int DEFAULT_REPEATS = 3;
    private static final ValueType REPEATS_TYPE = ValueTypes.integer(1, 25);
    private static final String OPTIONS = "options";
    private static final String GRID = "grid";
    private static final String REPEATS = "repeats";

    public static Experiment parse(Map<String, ?> options, Map<String, ?> grid, @Nullable Object repeats) {
        return new Experiment(
                new Variant(options),
                Grid.parse(grid),
                repeats == null ? DEFAULT_REPEATS : (Integer) REPEATS_TYPE.require(REPEATS, repeats));
    }

    /** Reads what {@link #toParameters} gave a job to store. */
    public static Experiment ofParameters(Map<String, Object> parameters) {
        return parse(object(parameters, OPTIONS), object(parameters, GRID), parameters.get(REPEATS));
    }

    /** Not a part of parsing, since a stored experiment may have an option in both places. */
    public void requireValidCells() {
        for (String name : grid.axes().keySet()) {
            if (base.canonical().containsKey(name)) {
                throw new ColdvacException(
                        ErrorCode.INVALID_OPTION, name + " is given twice, in options and in the grid. Keep one.");
            }
        }
        // A variant refuses what it cannot run, which would otherwise end the job only when that cell's turn came.
        grid.cells().forEach(base::with);
    }

    public Map<String, Object> toParameters() {
        return Map.of(OPTIONS, base.canonical(), GRID, grid.axes(), REPEATS, repeats);
    }

    @SuppressWarnings("unchecked")
    private static Map<String, ?> object(Map<String, Object> parameters, String name) {
        return (Map<String, ?>) parameters.getOrDefault(name, Map.of());
    }
}
