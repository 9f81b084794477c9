package io.coldvac.engine.inspect;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.work.IoSummary;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What inspect measured.
 *
 * @param bloat one row for each table, most reclaimable first
 * @param multiXactMembers null, with a warning, if pg_multixact does not tell
 * @param relations the tables, each before its TOAST table
 * @param failures one for each table that could not be measured; the job has failed if there is any
 */
public record InspectResult(
        List<Bloat> bloat,
        @Nullable MemberSpace multiXactMembers,
        HorizonFigures horizon,
        List<DatabaseFigures> databases,
        List<TableFigures> relations,
        List<String> warnings,
        List<ColdvacException> failures,
        IoSummary io,
        double elapsedMillis) {
    public InspectResult {
        databases = List.copyOf(databases);
        relations = List.copyOf(relations);
        warnings = List.copyOf(warnings);
        failures = List.copyOf(failures);
        bloat = List.copyOf(bloat);
    }

    /** The same result with at most so many rows of the bloat report. */
    public InspectResult limitedTo(int rows) {
        return new InspectResult(
                bloat.subList(0, Math.min(rows, bloat.size())),
                multiXactMembers,
                horizon,
                databases,
                relations,
                warnings,
                failures,
                io,
                elapsedMillis);
    }

    /** The members that multixacts still hold, of 2^32, or of 2^64 from PostgreSQL 19 on. */
    public record MemberSpace(long used, double percent) {}

    /**
     * The line before which deleted rows can be removed.
     *
     * @param xidAge how far it lags behind the next transaction id, for ordinary tables
     * @param catalogXidAge the same for system catalogs, which logical slots hold back too
     * @param heldBackBy each slot or setting that causes a lag
     */
    public record HorizonFigures(long nextXid, int xidAge, int catalogXidAge, List<String> heldBackBy) {}

    /** The ages of datfrozenxid and datminmxid. PostgreSQL stops taking writes as either nears 2^31. */
    public record DatabaseFigures(String name, int xidAge, int multiXactAge) {}
}
