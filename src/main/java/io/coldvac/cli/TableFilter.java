package io.coldvac.cli;

import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.error.Suggestions;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.name.SqlName;
import io.coldvac.engine.vacuum.TableChooser;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import picocli.CommandLine.Option;

/** vacuumdb's filters. A TOAST table goes with its table, and the older of the two decides their age. */
final class TableFilter implements TableChooser {
    @Option(
            names = {"-n", "--schema"},
            paramLabel = "SCHEMA",
            description = "Only tables in this schema.")
    private List<String> schemas = new ArrayList<>();

    @Option(
            names = {"-N", "--exclude-schema"},
            paramLabel = "SCHEMA",
            description = "No tables in this schema.")
    private List<String> excludedSchemas = new ArrayList<>();

    @Option(names = "--min-xid-age", paramLabel = "AGE", description = "Only tables whose relfrozenxid is this old.")
    private int minXidAge;

    @Option(names = "--min-mxid-age", paramLabel = "AGE", description = "Only tables whose relminmxid is this old.")
    private int minMultiXactAge;

    @Option(names = "--no-process-main", description = "Only the TOAST tables of the chosen tables.")
    private boolean toastOnly;

    boolean isSet() {
        return !schemas.isEmpty() || !excludedSchemas.isEmpty() || minXidAge > 0 || minMultiXactAge > 0 || toastOnly;
    }

    @Override
    public List<Table> choose(Cluster cluster, List<Table> selected) {
        Set<String> present = selected.stream().map(Table::schema).collect(Collectors.toCollection(TreeSet::new));
        Set<String> included = resolve(schemas, present);
        Set<String> excluded = resolve(excludedSchemas, present);
        Map<List<Integer>, List<Table>> families = selected.stream()
                .collect(Collectors.groupingBy(
                        table -> List.of(table.database().oid(), table.isToast() ? table.ownerOid() : table.oid()),
                        LinkedHashMap::new,
                        Collectors.toList()));
        ControlFile control = cluster.control();
        return families.values().stream()
                .filter(family -> included.isEmpty()
                        || included.contains(family.getFirst().schema()))
                .filter(family -> !excluded.contains(family.getFirst().schema()))
                .filter(family -> family.stream().anyMatch(table -> control.nextXid() - table.frozenXid() >= minXidAge))
                .filter(family -> family.stream()
                        .anyMatch(table -> control.nextMultiXact() - table.minMultiXact() >= minMultiXactAge))
                .flatMap(List::stream)
                .filter(table -> table.isToast() || !toastOnly)
                .toList();
    }

    /** A misspelt schema is an error: excluding it in vain would vacuum what was to be left alone. */
    private static Set<String> resolve(List<String> typed, Set<String> present) {
        Set<String> names = new HashSet<>();
        for (String text : typed) {
            String name = SqlName.parse(text).name();
            if (!present.contains(name)) {
                throw new ColdvacException(
                        ErrorCode.NOT_FOUND,
                        "No table is in a schema named " + SqlName.quote(name) + "."
                                + Suggestions.didYouMean(
                                        name,
                                        present.stream().map(SqlName::shown).toList()));
            }
            names.add(name);
        }
        return names;
    }
}
