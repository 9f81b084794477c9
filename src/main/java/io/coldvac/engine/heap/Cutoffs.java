package io.coldvac.engine.heap;

/**
 * The limits for one table. Ages count back from {@code nextXid}, which makes them safe to compare across wraparound.
 *
 * @param horizonAge transactions older than this are over for every snapshot
 * @param freezeAge a page with an unfrozen tuple older than this is frozen; at least {@code horizonAge}
 * @param oldestAge the age of relfrozenxid; an older unfrozen id is damage
 * @param oldestMultiXactAge the age of relminmxid
 * @param hintsAreLogged whether checksums or wal_log_hints make a hint cost as much as any other change of a page
 */
public record Cutoffs(
        int nextXid,
        int horizonAge,
        int freezeAge,
        int oldestAge,
        int nextMultiXact,
        int oldestMultiXactAge,
        boolean hintsAreLogged) {
    /** The relfrozenxid of a table whose oldest unfrozen xmin has this age, or 0. It never goes back from {@code stored}. */
    public int frozenXidAfter(int stored, int oldestXminAge) {
        int age = Math.max(horizonAge, oldestXminAge);
        return age >= oldestAge ? stored : nextXid - age;
    }

    /** The relminmxid of a table without a multixact. The counter may rest on 0, which is no id. */
    public int minMultiXactAfter() {
        return nextMultiXact == 0 ? 1 : nextMultiXact;
    }

    public int horizonXid() {
        return nextXid - horizonAge;
    }
}
