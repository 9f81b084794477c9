package io.coldvac.cli.output;

import static io.coldvac.engine.check.ReportText.size;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.vacuum.result.AnalyzeResult;
import io.coldvac.engine.vacuum.result.RelationResult;
import io.coldvac.engine.vacuum.result.Todo;
import io.coldvac.engine.vacuum.result.VacuumResult;
import io.coldvac.engine.work.IoSummary;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.ToLongFunction;

/** A vacuum's result on one screen: the largest tables, the totals, and what to do next. */
@SuppressWarnings("AnnotateFormatMethod")
public final class VacuumSummary {
    private static final int MAX_TABLES = 15;
    private static final int MAX_TODOS = 5;

    /** initdb's own objects have OIDs below this. */
    private static final long FIRST_USER_OID = 16_384;

    private VacuumSummary() {}

    public static String render(VacuumResult result, boolean slice) {
        List<RelationResult> tables = result.relations();
        StringBuilder text = new StringBuilder(largest(tables));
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
        text.append(shrunk(result));
        IoSummary io = result.io();
        text.append(line(
                "Read %s. %s %s of pages, %s of WAL and %s of journal.",
                size(io.bytesRead()),
                result.dryRun() ? "Wrote nothing; a real run would write" : "Wrote",
                size(io.bytesWritten()),
                size(io.walBytes()),
                size(io.journalBytes())));
        AnalyzeResult analyze = result.analyze();
        if (analyze != null) {
            Long walBytes = analyze.walBytes();
            text.append(line(
                    "%s %,d %s and %,d GIN or BRIN %s. %s",
                    result.dryRun() ? "Would analyze" : "Analyzed",
                    analyze.tables(),
                    analyze.tables() == 1 ? "table" : "tables",
                    analyze.indexes(),
                    analyze.indexes() == 1 ? "index" : "indexes",
                    walBytes == null
                            ? "That adds WAL and pages which a dry run cannot count."
                            : "For that PostgreSQL wrote another " + size(walBytes) + " of WAL."));
        }
        return text.append(next(result, slice)).toString();
    }

    private static String shrunk(VacuumResult result) {
        List<RelationResult> moved = result.relations().stream()
                .filter(table -> table.mode().equals("full"))
                .toList();
        if (moved.isEmpty()) {
            return "";
        }
        List<RelationResult.IndexResult> indexes =
                moved.stream().flatMap(table -> table.indexes().stream()).toList();
        return line(
                "%s %,d %s from %s to %s, and the indexes by %s to %s.",
                result.dryRun() ? "Would shrink" : "Shrank",
                moved.size(),
                moved.size() == 1 ? "table" : "tables",
                size(sum(moved, RelationResult::pagesBefore) * Page.BYTES),
                size(sum(moved, RelationResult::pagesAfter) * Page.BYTES),
                size(indexes.stream()
                                .mapToLong(RelationResult.IndexResult::pagesNewlyDeleted)
                                .sum()
                        * Page.BYTES),
                size(indexes.stream()
                                .mapToLong(RelationResult.IndexResult::pages)
                                .sum()
                        * Page.BYTES));
    }

    /** A catalog is worth a row only if it lost some. */
    private static String largest(List<RelationResult> tables) {
        List<RelationResult> shown = tables.stream()
                .filter(table -> table.tuplesRemoved() > 0
                        || table.deadItemsRemoved() > 0
                        || (table.oid() >= FIRST_USER_OID && table.pagesBefore() > 0))
                .sorted(Comparator.comparingLong(RelationResult::pagesBefore).reversed())
                .limit(MAX_TABLES)
                .toList();
        if (shown.isEmpty()) {
            return "";
        }
        StringBuilder text =
                new StringBuilder(line("%10s %14s %14s %10s  %s", "size", "removed", "remaining", "freed", "table"));
        shown.forEach(table -> text.append(row(List.of(table), table.database() + ": " + table.name())));
        // By identity, since comparing two results goes through all their figures.
        Set<RelationResult> listed = Collections.newSetFromMap(new IdentityHashMap<>());
        listed.addAll(shown);
        List<RelationResult> others =
                tables.stream().filter(table -> !listed.contains(table)).toList();
        if (!others.isEmpty()) {
            text.append(row(others, String.format(Locale.ROOT, "(%,d more; --verbose lists all)", others.size())));
        }
        return text.append(tables.size() > 1 ? row(tables, "total") : "").toString();
    }

    private static String row(List<RelationResult> tables, String label) {
        return line(
                "%10s %,14d %,14d %10s  %s",
                size(sum(tables, RelationResult::pagesAfter) * Page.BYTES),
                sum(tables, RelationResult::tuplesRemoved),
                sum(tables, RelationResult::tuplesRemaining),
                size(sum(tables, RelationResult::bytesFreed)),
                label);
    }

    private static String next(VacuumResult result, boolean slice) {
        List<Todo> todo = result.todo();
        StringBuilder text = new StringBuilder(todo.isEmpty() ? "" : "Left for the server:\n");
        todo.stream()
                .limit(MAX_TODOS)
                .forEach(entry -> text.append(line("%s: %s -- %s", entry.database(), entry.sql(), entry.reason())));
        if (todo.size() > MAX_TODOS) {
            text.append(line("(%,d more; --verbose lists all)", todo.size() - MAX_TODOS));
        }
        if (result.cancelled() || !result.failures().isEmpty()) {
            return text.toString();
        }
        String onCluster =
                todo.isEmpty() ? "start the server, or take your snapshot" : "start the server and run that SQL";
        String afterWriting = slice ? "apply the slice to its origin" : onCluster;
        String step = result.dryRun() ? "run the command without --dry-run" : afterWriting;
        boolean analyzeHelps = !slice && !todo.isEmpty() && result.analyze() == null;
        return text.append(line(
                        "Next: %s.%s",
                        step, analyzeHelps ? " For statistics, GIN and BRIN you can add --analyze instead." : ""))
                .toString();
    }

    private static long sum(List<RelationResult> tables, ToLongFunction<RelationResult> figure) {
        return tables.stream().mapToLong(figure).sum();
    }

    private static String line(String format, Object... values) {
        return String.format(Locale.ROOT, format, values) + "\n";
    }
}
