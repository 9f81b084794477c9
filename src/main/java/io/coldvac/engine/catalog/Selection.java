package io.coldvac.engine.catalog;

import io.coldvac.engine.error.ColdvacException;
import java.util.List;

/**
 * The tables that a request stands for.
 *
 * @param tables each once, and each before its TOAST table
 * @param warnings what was passed over, and why
 * @param failures databases whose catalogs could not be read; the other databases' tables are listed all the same
 */
public record Selection(List<Table> tables, List<String> warnings, List<ColdvacException> failures) {
    public Selection {
        tables = List.copyOf(tables);
        warnings = List.copyOf(warnings);
        failures = List.copyOf(failures);
    }

    /** No table, because the catalogs cannot be read. */
    public static Selection failed(ColdvacException failure) {
        return new Selection(List.of(), List.of(), List.of(failure));
    }

    /** The same request, for some of its tables only. */
    public Selection narrowedTo(List<Table> some) {
        return new Selection(some, warnings, failures);
    }
}
