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
    public int horizonXid() {
        return nextXid - horizonAge;
    }
}
