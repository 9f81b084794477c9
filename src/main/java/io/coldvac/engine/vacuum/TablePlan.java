package io.coldvac.engine.vacuum;

import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.Xids;
import io.coldvac.engine.heap.Cutoffs;
import io.coldvac.engine.name.SqlName;
import io.coldvac.engine.settings.Settings;
import io.coldvac.engine.vacuum.request.IndexCleanup;
import io.coldvac.engine.vacuum.request.VacuumOptions;
import java.util.Map;
import java.util.Objects;

/**
 * What the options, the table's reloptions and the cluster's settings come to for one table.
 *
 * @param aggressive whether every page that is not all-frozen is scanned, so that relfrozenxid can advance
 * @param maxHelpers the most workers beside the leader
 */
record TablePlan(
        Cutoffs cutoffs,
        boolean aggressive,
        boolean failsafe,
        IndexCleanup indexCleanup,
        boolean truncate,
        int maxHelpers) {
    private static final long FREEZE_MIN_AGE = 50_000_000;
    private static final long FREEZE_TABLE_AGE = 150_000_000;
    static final long FREEZE_MAX_AGE = 200_000_000;
    static final long MULTIXACT_FREEZE_MAX_AGE = 400_000_000;
    private static final long FAILSAFE_AGE = 1_600_000_000;

    static TablePlan of(Cluster cluster, Table table, VacuumOptions options) {
        Settings settings = cluster.settings();
        ControlFile control = cluster.control();
        Ages xids = new Ages(settings, table, "", FREEZE_MAX_AGE, age(table.frozenXid(), control.nextXid()));
        Ages multiXacts = new Ages(
                settings,
                table,
                "multixact_",
                MULTIXACT_FREEZE_MAX_AGE,
                age(table.minMultiXact(), control.nextMultiXact()));
        int horizonAge = Xids.age(cluster.horizon().xidFor(table.file().table()), control.nextXid());
        int freezeAge = options.freeze() ? horizonAge : Math.max(horizonAge, xids.freezeMinAge());
        Cutoffs cutoffs = new Cutoffs(
                control.nextXid(),
                horizonAge,
                freezeAge,
                xids.bound(),
                control.nextMultiXact(),
                multiXacts.bound(),
                control.hasChecksums() || control.logsHints());
        boolean failsafe = options.failsafe() && (xids.needFailsafe() || multiXacts.needFailsafe());
        boolean aggressive = options.freeze()
                || options.disablePageSkipping()
                || failsafe
                || xids.needAggressive()
                || multiXacts.needAggressive();
        boolean truncate = Objects.requireNonNullElseGet(
                options.truncate(),
                () -> table.booleanOption("vacuum_truncate", settings.bool("vacuum_truncate", true)));
        IndexCleanup cleanup = Objects.requireNonNullElseGet(options.indexCleanup(), () -> indexCleanupOf(table));
        return new TablePlan(
                cutoffs,
                aggressive,
                failsafe,
                failsafe ? IndexCleanup.OFF : cleanup,
                truncate && !failsafe,
                maxHelpers(table, options));
    }

    String mode() {
        if (failsafe) {
            return "failsafe";
        }
        return aggressive ? "aggressive" : "normal";
    }

    /** Negative where the catalog's value is missing or in the future. */
    private static int age(int id, int next) {
        return id == Xids.INVALID ? -1 : Xids.age(id, next);
    }

    private static IndexCleanup indexCleanupOf(Table table) {
        String option = "vacuum_index_cleanup";
        if (table.booleanOption(option, false)) {
            return IndexCleanup.ON;
        }
        return table.booleanOption(option, true) ? IndexCleanup.AUTO : IndexCleanup.OFF;
    }

    private static int maxHelpers(Table table, VacuumOptions options) {
        Integer asked = null;
        for (Map.Entry<String, Integer> entry : options.tableParallel().entrySet()) {
            if (names(entry.getKey(), table) && (asked == null || entry.getValue() < asked)) {
                asked = entry.getValue();
            }
        }
        return asked != null
                ? asked
                : Math.clamp(table.integerOption("parallel_workers", Integer.MAX_VALUE), 0, Integer.MAX_VALUE);
    }

    static boolean names(String sqlName, Table table) {
        SqlName name = SqlName.parse(sqlName);
        return name.name().equals(table.name())
                && (name.schema() == null || table.schema().equals(name.schema()));
    }

    /**
     * The thresholds for transaction ids or, with a {@code kind}, for multixact ids. The table's autovacuum reloptions
     * count where they ask for more freezing, so that a job which they bring about also satisfies them.
     */
    private record Ages(Settings settings, Table table, String kind, long defaultMaxAge, int age) {
        int bound() {
            return age < 0 ? Integer.MAX_VALUE : age;
        }

        int freezeMinAge() {
            return (int) Math.min(lowered("vacuum_", "freeze_min_age", FREEZE_MIN_AGE), maxAge() / 2);
        }

        boolean needAggressive() {
            return age < 0
                    || age >= Math.min(lowered("vacuum_", "freeze_table_age", FREEZE_TABLE_AGE), maxAge() * 95 / 100);
        }

        boolean needFailsafe() {
            long maxAge = settings.integer("autovacuum_" + kind + "freeze_max_age", defaultMaxAge);
            return age
                    > Math.max(settings.integer("vacuum_" + kind + "failsafe_age", FAILSAFE_AGE), maxAge * 105 / 100);
        }

        private long maxAge() {
            return lowered("autovacuum_", "freeze_max_age", defaultMaxAge);
        }

        private long lowered(String prefix, String name, long fallback) {
            long setting = settings.integer(prefix + kind + name, fallback);
            long option = table.integerOption("autovacuum_" + kind + name, -1);
            return option >= 0 ? Math.min(option, setting) : setting;
        }
    }
}
