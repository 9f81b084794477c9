package io.coldvac.engine.vacuum;

import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.index.methods.IndexMethods;
import io.coldvac.engine.page.PageStore;
import io.coldvac.engine.vacuum.request.IndexCleanup;
import io.coldvac.engine.vacuum.request.VacuumOptions;

/** Tells ahead of a job whether it would free a table's dead line pointers. */
public final class DeadItemOutlook {
    private DeadItemOutlook() {}

    /** {@code pageShare} is the share of the table's pages that would have some. */
    public static boolean wouldBeFreed(
            PageStore store, Cluster cluster, Table table, VacuumOptions options, double pageShare) {
        IndexCleanup cleanup = TablePlan.of(cluster, table, options).indexCleanup();
        boolean vacuumsIndexes = cleanup == IndexCleanup.ON
                || (cleanup == IndexCleanup.AUTO && pageShare >= HeapPasses.BYPASS_PAGE_SHARE);
        return table.indexes().isEmpty()
                || (vacuumsIndexes && IndexMethods.unknownOf(store, table).isEmpty());
    }
}
