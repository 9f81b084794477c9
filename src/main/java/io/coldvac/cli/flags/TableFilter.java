package io.coldvac.cli.flags;

import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.vacuum.request.SchemaChooser;
import io.coldvac.engine.vacuum.request.TableChooser;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** vacuumdb's filters. A TOAST table goes with its table, and the older of the two decides their age. */
public final class TableFilter implements TableChooser {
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

    public boolean isSet() {
        return bySchema().isSet() || minXidAge > 0 || minMultiXactAge > 0 || toastOnly;
    }

    private SchemaChooser bySchema() {
        return new SchemaChooser(schemas, excludedSchemas);
    }

    @Override
    public List<Table> choose(Cluster cluster, List<Table> selected) {
        ControlFile control = cluster.control();
        return TableChooser.families(bySchema().choose(cluster, selected)).stream()
                .filter(family -> family.stream().anyMatch(table -> control.nextXid() - table.frozenXid() >= minXidAge))
                .filter(family -> family.stream()
                        .anyMatch(table -> control.nextMultiXact() - table.minMultiXact() >= minMultiXactAge))
                .flatMap(List::stream)
                .filter(table -> table.isToast() || !toastOnly)
                .toList();
    }
}
