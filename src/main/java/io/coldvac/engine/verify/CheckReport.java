package io.coldvac.engine.verify;

import java.util.Locale;
import java.util.stream.Collectors;

/** The results of verify and inspect as text for people. */
public final class CheckReport {
    private CheckReport() {}

    public static String render(VerifyResult result) {
        StringBuilder text = new StringBuilder();
        result.warnings().forEach(warning -> line(text, "WARNING: %s", warning));
        for (Finding finding : result.findings()) {
            String database = finding.database() == null ? "" : " in database " + finding.database();
            line(
                    text,
                    "DAMAGE (%s)%s: %s",
                    finding.type().name().toLowerCase(Locale.ROOT),
                    database,
                    finding.message());
        }
        long unlisted = result.findingCount() - result.findings().size();
        if (unlisted > 0) {
            line(text, "... and %d more, not listed", unlisted);
        }
        line(
                text,
                "%s in %s, %s and %s (%.2f s)",
                result.isSound() ? "No damage found" : count(result.findingCount(), "fault", "faults") + " found",
                count(result.tables(), "table", "tables"),
                count(result.indexes(), "index", "indexes"),
                count(result.pages(), "page", "pages"),
                result.elapsedMillis() / 1000);
        return text.toString();
    }

    public static String render(InspectResult result) {
        StringBuilder text = new StringBuilder();
        result.warnings().forEach(warning -> line(text, "WARNING: %s", warning));
        result.relations().forEach(table -> render(text, table));
        for (InspectResult.DatabaseFigures database : result.databases()) {
            line(
                    text,
                    "database %s: XID age %d, multixact age %d",
                    database.name(),
                    database.xidAge(),
                    database.multiXactAge());
        }
        InspectResult.HorizonFigures horizon = result.horizon();
        line(
                text,
                "horizon: next XID %d; it lags by %d, for catalogs by %d",
                horizon.nextXid(),
                horizon.xidAge(),
                horizon.catalogXidAge());
        horizon.heldBackBy().forEach(holder -> line(text, "  held back by %s", holder));
        result.failures().forEach(failure -> line(text, "ERROR: %s", failure.getMessage()));
        line(
                text,
                "%s inspected (%.2f s)",
                count(result.relations().size(), "table", "tables"),
                result.elapsedMillis() / 1000);
        return text.toString();
    }

    private static void render(StringBuilder text, TableFigures table) {
        line(text, "table %s in database %s", table.name(), table.database());
        line(
                text,
                "  size: %d bytes in %s, %d all-visible, %d all-frozen",
                table.tableLen(),
                count(table.pages(), "page", "pages"),
                table.allVisiblePages(),
                table.allFrozenPages());
        line(text, "  live: %d tuples, %d bytes (%.2f%%)", table.tupleCount(), table.tupleLen(), table.tuplePercent());
        line(
                text,
                "  dead: %d tuples, %d bytes (%.2f%%), %d not yet removable; %d dead line pointers",
                table.deadTupleCount(),
                table.deadTupleLen(),
                table.deadTuplePercent(),
                table.deadTuplesHeldBack(),
                table.deadItems());
        line(text, "  free: %d bytes (%.2f%%)", table.freeSpace(), table.freePercent());
        line(text, "  ages: XID %d, multixact %d", table.xidAge(), table.multiXactAge());
        for (TableFigures.IndexFigures index : table.indexes()) {
            String figures = index.figures().entrySet().stream()
                    .map(figure -> figure.getKey() + " " + number(figure.getValue()))
                    .collect(Collectors.joining(", "));
            line(
                    text,
                    "  index %s (%s%s): %s",
                    index.name(),
                    index.method(),
                    index.valid() ? "" : ", invalid",
                    figures);
        }
    }

    private static String number(Number value) {
        return value instanceof Double real ? String.format(Locale.ROOT, "%.2f", real) : value.toString();
    }

    private static String count(long count, String one, String many) {
        return count + " " + (count == 1 ? one : many);
    }

    /** A name may hold line breaks or terminal escapes, which must not pass for the report's own. */
    @SuppressWarnings("AnnotateFormatMethod")
    private static void line(StringBuilder text, String format, Object... arguments) {
        text.append(String.format(Locale.ROOT, format, arguments).replaceAll("[\\p{Cc}\\u2028\\u2029]", "\uFFFD"))
                .append('\n');
    }
}
