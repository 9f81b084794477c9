package io.coldvac.service.job.policy;

import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.options.Setting;
import io.coldvac.engine.settings.Settings;

/**
 * What makes a table due for vacuum, by the rules of PostgreSQL's autovacuum.
 *
 * @param enabled false where the table opts out; the ages still apply then
 * @param maxThreshold a cap on the dead tuples to wait for, or negative for none
 */
record Thresholds(
        boolean enabled,
        long base,
        double scaleFactor,
        long maxThreshold,
        long freezeMaxAge,
        long multiXactFreezeMaxAge) {

    /** The policy's value where it has one, then the cluster's, then PostgreSQL's default. */
    static Thresholds of(Policy policy, Settings cluster) {
        return new Thresholds(
                true,
                integer(policy, cluster, Policy.THRESHOLD, 50),
                (Double) policy.canonical()
                        .getOrDefault(Policy.SCALE_FACTOR.name(), cluster.real(name(Policy.SCALE_FACTOR), 0.2)),
                integer(policy, cluster, Policy.MAX_THRESHOLD, 100_000_000),
                integer(policy, cluster, Policy.FREEZE_MAX_AGE, 200_000_000),
                integer(policy, cluster, Policy.MULTIXACT_FREEZE_MAX_AGE, 400_000_000));
    }

    /** With a table's reloptions on top. They can lower an age limit, but never raise it. */
    Thresholds overriddenBy(Table table) {
        return new Thresholds(
                table.booleanOption("autovacuum_enabled", enabled),
                table.integerOption(name(Policy.THRESHOLD), base),
                table.realOption(name(Policy.SCALE_FACTOR), scaleFactor),
                table.integerOption(name(Policy.MAX_THRESHOLD), maxThreshold),
                Math.min(freezeMaxAge, table.integerOption(name(Policy.FREEZE_MAX_AGE), freezeMaxAge)),
                Math.min(
                        multiXactFreezeMaxAge,
                        table.integerOption(name(Policy.MULTIXACT_FREEZE_MAX_AGE), multiXactFreezeMaxAge)));
    }

    /** A table is due once it has more dead tuples than this. */
    long deadTuples(double tuples) {
        long threshold = base + (long) (scaleFactor * tuples);
        return maxThreshold < 0 ? threshold : Math.min(threshold, maxThreshold);
    }

    private static long integer(Policy policy, Settings cluster, Setting setting, long fallback) {
        return policy.canonical().get(setting.name()) instanceof Integer set
                ? set
                : cluster.integer(name(setting), fallback);
    }

    /** The name of both the server setting and the reloption. */
    private static String name(Setting setting) {
        return setting.aliases().getFirst();
    }
}
