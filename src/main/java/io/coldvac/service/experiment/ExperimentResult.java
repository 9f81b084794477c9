package io.coldvac.service.experiment;

import io.coldvac.engine.vacuum.Phase;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.commons.csv.CSVFormat;

/** What an experiment measured. One that was stopped has the runs that it finished. */
public record ExperimentResult(List<Cell> cells) {
    private static final List<Column> COLUMNS = columns();

    /**
     * One combination of the grid's values.
     *
     * @param median the median of each figure over the runs
     */
    public record Cell(Map<String, Object> options, Measurement median, List<Measurement> runs) {}

    private record Column(String name, Function<Measurement, Number> figure) {}

    /** One row for each run. No field can start a spreadsheet formula: all are numbers or canonical option values. */
    public String toCsv() {
        StringBuilder text = new StringBuilder();

        List<String> header = new ArrayList<>(
                cells.isEmpty() ? List.of() : cells.getFirst().options().keySet());
        header.add("repeat");
        COLUMNS.forEach(column -> header.add(column.name()));
        text.append(csvLine(header));
        for (Cell cell : cells) {
            for (int i = 0; i < cell.runs().size(); i++) {
                Measurement run = cell.runs().get(i);
                List<Object> row = new ArrayList<>(cell.options().values());
                row.add(i + 1);
                COLUMNS.forEach(column -> row.add(plain(column.figure().apply(run))));
                text.append(csvLine(row));
            }
        }

        return text.toString();
    }

    /** One line for each cell's medians. */
    String toReport() {
        return cells.stream()
                .map(cell -> String.format(
                        Locale.ROOT,
                        "%s: %.1f ms (scanning heap %.1f, vacuuming indexes %.1f, vacuuming heap %.1f), runs: %d\n",
                        cell.options(),
                        cell.median().totalMillis(),
                        cell.median().millisIn(Phase.SCANNING_HEAP),
                        cell.median().millisIn(Phase.VACUUMING_INDEXES),
                        cell.median().millisIn(Phase.VACUUMING_HEAP),
                        cell.runs().size()))
                .collect(Collectors.joining());
    }

    private static String csvLine(List<?> fields) {
        return CSVFormat.RFC4180.format(fields.toArray()) + CSVFormat.RFC4180.getRecordSeparator();
    }

    private static String plain(Number figure) {
        return figure instanceof Double millis ? String.format(Locale.ROOT, "%.3f", millis) : figure.toString();
    }

    private static List<Column> columns() {
        List<Column> columns = new ArrayList<>(List.of(new Column("total_ms", Measurement::totalMillis)));
        for (Phase phase : Phase.OF_VACUUM) {
            columns.add(new Column(phase.label().replace(' ', '_') + "_ms", run -> run.millisIn(phase)));
        }
        columns.addAll(List.of(
                new Column("tuples_removed", Measurement::tuplesRemoved),
                new Column("pages_changed", Measurement::pagesChanged),
                new Column("index_rounds", Measurement::indexRounds),
                new Column("max_dead_tuple_bytes", Measurement::maxDeadTupleBytes),
                new Column("workers_launched", Measurement::workersLaunched),
                new Column("reads", run -> run.io().reads()),
                new Column("bytes_read", run -> run.io().bytesRead()),
                new Column("writes", run -> run.io().writes()),
                new Column("bytes_written", run -> run.io().bytesWritten()),
                new Column("journal_bytes", run -> run.io().journalBytes()),
                new Column("wal_bytes", run -> run.io().walBytes()),
                new Column("syncs", run -> run.io().syncs()),
                new Column("read_wait_ms", run -> run.io().readWaitMillis()),
                new Column("write_wait_ms", run -> run.io().writeWaitMillis()),
                new Column("lock_wait_ms", Measurement::lockWaitMillis),
                new Column("delay_ms", run -> run.io().delayMillis())));
        return List.copyOf(columns);
    }
}
