package io.coldvac.engine.vacuum.result;

import io.coldvac.engine.name.SqlName;
import io.coldvac.engine.work.IoSummary;
import java.util.HexFormat;
import java.util.Locale;
import java.util.stream.Collectors;

/** A job's result as text, shaped like the output of {@code VACUUM VERBOSE}. */
public final class VacuumReport {
    private final StringBuilder text = new StringBuilder();

    private VacuumReport() {}

    public static String render(VacuumResult result) {
        VacuumReport report = new VacuumReport();
        if (result.dryRun()) {
            report.line("NOTICE:  dry run: nothing was written, and the figures say what would happen");
        }
        result.warnings().forEach(warning -> report.line("WARNING:  %s", warning));
        result.relations().forEach(report::table);
        AnalyzeResult analyze = result.analyze();
        if (analyze != null) {
            report.line("INFO:  analyzed %d tables and %d GIN or BRIN indexes", analyze.tables(), analyze.indexes());
            Long walBytes = analyze.walBytes();
            report.line("WAL of PostgreSQL: %s", walBytes == null ? "not counted in a dry run" : walBytes + " bytes");
        }
        result.todo()
                .forEach(todo -> report.line(
                        "HINT:  %s In database %s, run: %s",
                        todo.reason(), SqlName.quoteShown(todo.database()), todo.sql()));
        result.failures().forEach(failure -> report.line("ERROR:  %s", failure.getMessage()));
        if (result.cancelled()) {
            report.line("NOTICE:  the job was cancelled; its finished work is kept");
        }
        IoSummary io = result.io();
        report.line(
                "I/O: %d bytes read, %d written in place, %d of WAL, %d of journal, %d syncs",
                io.bytesRead(), io.bytesWritten(), io.walBytes(), io.journalBytes(), io.syncs());
        report.line("elapsed: %.3f s", result.elapsedMillis() / 1000);
        return report.text.toString();
    }

    private void table(RelationResult table) {
        String how = table.mode().equals("normal") ? "" : " (" + table.mode() + ")";
        line(
                "INFO:  %s vacuuming %s.%s%s: index scans: %d",
                table.unfinished() ? "stopped" : "finished",
                SqlName.quoteShown(table.database()),
                table.name(),
                how,
                table.indexRounds());
        line(
                "pages: %d removed, %d remain, %d scanned (%.2f%% of total), %d changed",
                table.pagesBefore() - table.pagesAfter(),
                table.pagesAfter(),
                table.pagesScanned(),
                table.pagesBefore() == 0 ? 100 : 100.0 * table.pagesScanned() / table.pagesBefore(),
                table.pagesChanged());
        line(
                "tuples: %d removed, %d remain, %d are dead but not yet removable",
                table.tuplesRemoved(), table.tuplesRemaining(), table.tuplesNotRemovable());
        line("removable cutoff: %d", table.removableCutoff());
        advance("relfrozenxid", "XIDs", table.frozenXidBefore(), table.frozenXidAfter());
        advance("relminmxid", "MXIDs", table.minMultiXactBefore(), table.minMultiXactAfter());
        line("frozen: %d tuples", table.tuplesFrozen());
        line("visibility map: %d pages all-visible, %d all-frozen", table.pagesAllVisible(), table.pagesAllFrozen());
        line(
                "dead item identifiers: %d removed, %d kept; %d bytes freed",
                table.deadItemsRemoved(), table.deadItemsKept(), table.bytesFreed());
        if (table.shrinkSkipReason() != null) {
            line("not shrunk: %s", table.shrinkSkipReason());
        }
        if (table.indexSkipReason() != null) {
            line("index scan bypassed: %s", table.indexSkipReason());
        }
        table.indexes().stream().filter(index -> index.tuplesRemaining() >= 0).forEach(this::index);
        if (table.workersPlanned() > 0) {
            line("parallel workers: %d planned, %d launched", table.workersPlanned(), table.workersLaunched());
        }
        if (table.delayMillis() > 0) {
            line("delay time: %.3f ms", table.delayMillis());
        }
        line(
                "phases: %s",
                table.phaseMillis().entrySet().stream()
                        .filter(phase -> phase.getValue() > 0)
                        .map(phase -> String.format(Locale.ROOT, "%s %.1f ms", phase.getKey(), phase.getValue()))
                        .collect(Collectors.joining(", ")));
    }

    private void advance(String field, String unit, long before, long after) {
        if (after != before) {
            line("new %s: %d, which is %d %s ahead of previous value", field, after, (int) (after - before), unit);
        }
    }

    private void index(RelationResult.IndexResult index) {
        line(
                "index %s: tuples: %d removed, %d remain; pages: %d in total, %d newly deleted, %d currently deleted, %d reusable",
                index.name(),
                index.tuplesRemoved(),
                index.tuplesRemaining(),
                index.pages(),
                index.pagesNewlyDeleted(),
                index.pagesDeleted(),
                index.pagesReusable());
    }

    /** A name may hold anything, so control characters are escaped: it must not forge a line or steer a terminal. */
    @SuppressWarnings("AnnotateFormatMethod")
    private void line(String format, Object... arguments) {
        String.format(Locale.ROOT, format, arguments).codePoints().forEach(character -> {
            if (Character.isISOControl(character)) {
                text.append("\\x").append(HexFormat.of().toHexDigits((byte) character));
            } else {
                text.appendCodePoint(character);
            }
        });
        text.append('\n');
    }
}
