package io.coldvac.engine.vacuum;

import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.catalog.Table;
import java.util.List;

/** Narrows a job to some of its selected tables, of any databases. */
@FunctionalInterface
public interface TableChooser {
    /** The tables to vacuum, in the order in which they are to start. */
    List<Table> choose(Cluster cluster, List<Table> selected);
}
