package io.coldvac.service.job.policy;

import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.format.Feature;
import io.coldvac.engine.name.SqlName;
import io.coldvac.engine.vacuum.request.VacuumOptions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The limits that a cluster sets on its own parallel autovacuum.
 *
 * @param most null unless the cluster's configuration sets it
 * @param byTable by SQL name; tables of one name in several databases share the lowest
 */
record Workers(@Nullable Integer most, Map<String, Integer> byTable) {
    private static final int UNSET = -1;
    private static final int SERVER_LIMIT = 1024;

    static Workers of(Cluster cluster, List<Table> tables) {
        if (!cluster.control().version().has(Feature.PARALLEL_AUTOVACUUM)) {
            return new Workers(null, Map.of());
        }
        Map<String, Integer> byTable = new HashMap<>();
        for (Table table : tables) {
            Integer own = count(table.integerOption("autovacuum_parallel_workers", UNSET));
            if (own != null) {
                byTable.merge(table.qualifiedName(), own, Math::min);
            }
        }
        return new Workers(count(cluster.settings().integer("autovacuum_max_parallel_workers", UNSET)), byTable);
    }

    /** What the policy's own options say comes first. */
    VacuumOptions fillIn(VacuumOptions options) {
        Map<String, Integer> caps = new HashMap<>(byTable);
        for (String given : options.tableParallel().keySet()) {
            SqlName name = SqlName.parse(given);
            caps.keySet().removeIf(table -> covers(name, SqlName.parse(table)));
        }
        caps.putAll(options.tableParallel());
        return options.toBuilder()
                .parallel(options.parallel() == null ? most : options.parallel())
                .tableParallel(caps)
                .build();
    }

    private static boolean covers(SqlName given, SqlName table) {
        return given.name().equals(table.name()) && (given.schema() == null || given.equals(table));
    }

    private static @Nullable Integer count(long value) {
        return value < 0 ? null : Integer.valueOf((int) Math.min(value, SERVER_LIMIT));
    }
}
