package io.coldvac.engine.inspect;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import io.coldvac.engine.catalog.Database;
import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.catalog.column.Column;
import io.coldvac.engine.catalog.column.Columns;
import io.coldvac.engine.catalog.column.OperatorClasses;
import io.coldvac.engine.check.CheckRun;
import io.coldvac.engine.error.ColdvacException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a database's catalogs add to the packed sizes: the columns of its tables and the classes of its indexes, by OID. */
record Definitions(Map<Integer, List<Column>> columns, Map<Integer, String> operatorClasses) {
    static final Definitions UNKNOWN = new Definitions(Map.of(), Map.of());

    /** A slice has no pg_attribute. */
    static Map<Database, Definitions> read(CheckRun run, List<Table> tables) {
        Map<Database, Definitions> definitions = new HashMap<>();
        tables.stream().collect(groupingBy(Table::database)).forEach((database, own) -> {
            try {
                Map<Integer, List<Column>> columns = run.cluster.slice().isPresent()
                        ? Map.of()
                        : Columns.read(
                                run.cluster,
                                database,
                                own.stream().map(Table::oid).collect(toSet()));
                definitions.put(database, new Definitions(columns, OperatorClasses.read(run.cluster, database, own)));
            } catch (ColdvacException e) {
                run.warn("The packed sizes in database " + database.name() + " ignore dropped and added columns. "
                        + e.getMessage());
            }
        });
        return definitions;
    }
}
