package io.coldvac.cli;

import io.coldvac.engine.vacuum.RelationResult;
import io.coldvac.engine.vacuum.VacuumResult;
import io.coldvac.engine.work.IoSummary;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.ToLongFunction;

/** A vacuum's result on one screen: the tables that lost most rows, then the totals. */
@SuppressWarnings("AnnotateFormatMethod")
final class VacuumSummary {
    private static final int MAX_TABLES = 15;

    private VacuumSummary() {}

    static String render(VacuumResult result) {
        List<RelationResult> tables = result.relations();
        List<RelationResult> changed = tables.stream()
                .filter(table -> table.tuplesRemoved() > 0 || table.deadItemsRemoved() > 0)
                .sorted(Comparator.comparingLong(RelationResult::bytesFreed).reversed())
                .toList();
        StringBuilder text = new StringBuilder();
        if (!changed.isEmpty()) {
            text.append(line("%14s %14s %10s  %s", "removed", "remaining", "freed", "table"));
        }
        for (RelationResult table : changed.subList(0, Math.min(MAX_TABLES, changed.size()))) {
            text.append(line(
                    "%,14d %,14d %10s  %s: %s",
                    table.tuplesRemoved(),
                    table.tuplesRemaining(),
                    size(table.bytesFreed()),
                    table.database(),
                    table.name()));
        }
        if (changed.size() > MAX_TABLES) {
            text.append(line("%42s(%,d more; --verbose lists all)", "", changed.size() - MAX_TABLES));
        }
        long unfinished = tables.stream().filter(RelationResult::unfinished).count();
        text.append(line(
                "%s %,d %s%s in %.2f s: %,d tuples removed, %,d frozen, %s freed.",
                result.dryRun() ? "Dry run over" : "Vacuumed",
                tables.size(),
                tables.size() == 1 ? "table" : "tables",
                unfinished == 0 ? "" : " (" + unfinished + " unfinished)",
                result.elapsedMillis() / 1000,
                sum(tables, RelationResult::tuplesRemoved),
                sum(tables, RelationResult::tuplesFrozen),
                size(sum(tables, RelationResult::bytesFreed))));
        IoSummary io = result.io();
        return text.append(line(
                        "Read %s. %s %s of pages, %s of WAL and %s of journal.",
                        size(io.bytesRead()),
                        result.dryRun() ? "Wrote nothing; a real run would write" : "Wrote",
                        size(io.bytesWritten()),
                        size(io.walBytes()),
                        size(io.journalBytes())))
                .toString();
    }

    /** In the manner of pg_size_pretty: the unit changes once there are ten of the next. */
    static String size(long bytes) {
        List<String> units = List.of("bytes", "kB", "MB", "GB", "TB");
        double amount = (double) bytes;
        int unit = 0;
        for (; amount >= 10 * 1024 && unit < units.size() - 1; unit++) {
            amount /= 1024;
        }
        return Math.round(amount) + " " + units.get(unit);
    }

    private static long sum(List<RelationResult> tables, ToLongFunction<RelationResult> figure) {
        return tables.stream().mapToLong(figure).sum();
    }

    private static String line(String format, Object... values) {
        return String.format(Locale.ROOT, format, values) + "\n";
    }
}
