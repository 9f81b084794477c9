package io.coldvac.engine.inspect;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.QuoteMode;

/** The bloat report for a spreadsheet, one line for each table. */
public final class BloatCsv {
    /** A name may hold the separator of another locale, such as a semicolon. */
    private static final CSVFormat FORMAT =
            CSVFormat.RFC4180.builder().setQuoteMode(QuoteMode.NON_NUMERIC).get();

    private record Column(String name, Function<Bloat, Object> value) {}

    private static final List<Column> COLUMNS = List.of(
            new Column("database", row -> asText(row.database())),
            new Column("name", row -> asText(row.name())),
            new Column("advice", Bloat::advice),
            new Column("bytes", Bloat::bytes),
            new Column("packed_bytes", Bloat::packedBytes),
            new Column("reclaimable_bytes", Bloat::reclaimableBytes),
            new Column("table_bytes", Bloat::tableBytes),
            new Column("table_packed_bytes", Bloat::tablePackedBytes),
            new Column("toast_bytes", Bloat::toastBytes),
            new Column("toast_packed_bytes", Bloat::toastPackedBytes),
            new Column("index_bytes", Bloat::indexBytes),
            new Column("index_packed_bytes", Bloat::indexPackedBytes),
            new Column("live_tuples", Bloat::liveTuples),
            new Column("dead_tuples", Bloat::deadTuples),
            new Column("dead_bytes", Bloat::deadBytes),
            new Column("dead_items", Bloat::deadItems),
            new Column("free_bytes", Bloat::freeBytes),
            new Column("xid_age", Bloat::xidAge),
            new Column("multixact_age", Bloat::multiXactAge));

    private BloatCsv() {}

    public static String render(List<Bloat> rows, String lineEnd) {
        StringBuilder text = new StringBuilder();
        text.append(COLUMNS.stream().map(Column::name).collect(Collectors.joining(",", "", lineEnd)));
        for (Bloat row : rows) {
            text.append(FORMAT.format(COLUMNS.stream()
                            .map(column -> column.value().apply(row))
                            .toArray()))
                    .append(lineEnd);
        }
        return text.toString();
    }

    /** A spreadsheet runs a field that begins like a formula, quoted or not, unless an apostrophe comes first. */
    private static String asText(String name) {
        return name.matches("(?s)\\s*[=+\\-@].*") ? "'" + name : name;
    }
}
