package io.coldvac.engine.inspect;

import static io.coldvac.engine.check.ReportText.count;

import io.coldvac.engine.check.ReportText;
import io.coldvac.engine.layout.ClusterLocation;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The result of inspect as text for people. */
public final class InspectReport {
    private InspectReport() {}

    /** How many tables the bloat report shows unless it is told. */
    public static final int ROWS = 20;

    /** All of it, with advice for a running server. */
    public static String render(InspectResult result) {
        return render(result, ROWS, true, null);
    }

    /** {@code verbose} adds every table's own figures. With a location, advice comes as commands of coldvac. */
    public static String render(InspectResult result, int rows, boolean verbose, @Nullable ClusterLocation location) {
        ReportText text = new ReportText();
        result.warnings().forEach(warning -> text.line("WARNING: %s", warning));
        BloatTable.render(text, result.bloat(), rows, location);
        if (verbose) {
            result.relations().forEach(table -> render(text, table));
        }
        for (InspectResult.DatabaseFigures database : result.databases()) {
            text.line(
                    "database %s: XID age %d, multixact age %d",
                    database.name(), database.xidAge(), database.multiXactAge());
        }
        InspectResult.MemberSpace members = result.multiXactMembers();
        if (members != null) {
            text.line("multixact members: %d, which fill %.2f%% of their space", members.used(), members.percent());
        }
        InspectResult.HorizonFigures horizon = result.horizon();
        text.line(
                "horizon: next XID %d; it lags by %d, for catalogs by %d",
                horizon.nextXid(), horizon.xidAge(), horizon.catalogXidAge());
        horizon.heldBackBy().forEach(holder -> text.line("  held back by %s", holder));
        result.failures().forEach(failure -> text.line("ERROR: %s", failure.getMessage()));
        text.line(
                "%s inspected (%.2f s)",
                count(result.bloat().size(), "table", "tables"), result.elapsedMillis() / 1000);
        return text.toString();
    }

    private static void render(ReportText text, TableFigures table) {
        text.line("table %s in database %s", table.name(), table.database());
        text.line(
                "  size: %d bytes in %s, %d all-visible, %d all-frozen",
                table.tableLen(),
                count(table.pages(), "page", "pages"),
                table.allVisiblePages(),
                table.allFrozenPages());
        text.line("  live: %d tuples, %d bytes (%.2f%%)", table.tupleCount(), table.tupleLen(), table.tuplePercent());
        text.line(
                "  dead: %d tuples, %d bytes (%.2f%%), %d not yet removable; %d dead line pointers",
                table.deadTupleCount(),
                table.deadTupleLen(),
                table.deadTuplePercent(),
                table.deadTuplesHeldBack(),
                table.deadItems());
        text.line("  free: %d bytes (%.2f%%)", table.freeSpace(), table.freePercent());
        text.line("  ages: XID %d, multixact %d", table.xidAge(), table.multiXactAge());
        for (TableFigures.IndexFigures index : table.indexes()) {
            String figures = index.figures().entrySet().stream()
                    .map(figure -> figure.getKey() + " " + number(figure.getValue()))
                    .collect(Collectors.joining(", "));
            text.line("  index %s (%s%s): %s", index.name(), index.method(), index.valid() ? "" : ", invalid", figures);
        }
    }

    private static String number(Number value) {
        return value instanceof Double real ? String.format(Locale.ROOT, "%.2f", real) : value.toString();
    }
}
