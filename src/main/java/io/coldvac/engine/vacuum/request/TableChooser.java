package io.coldvac.engine.vacuum.request;

import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.catalog.Table;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;

/** Narrows a job to some of its selected tables, of any databases. */
@FunctionalInterface
public interface TableChooser {
    /** The tables to vacuum, in the order in which they are to start. */
    List<Table> choose(Cluster cluster, List<Table> selected);

    /** Each table with its TOAST table, in the order given. */
    static Collection<List<Table>> families(List<Table> tables) {
        return tables.stream()
                .collect(Collectors.groupingBy(
                        table -> List.of(table.database().oid(), table.isToast() ? table.ownerOid() : table.oid()),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values();
    }
}
