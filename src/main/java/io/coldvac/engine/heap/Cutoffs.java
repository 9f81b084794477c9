package io.coldvac.engine.heap;

/**
 * The limits for one table. Ages count back from {@code nextXid}, which makes them safe to compare across wraparound.
 *
 * @param horizonAge transactions older than this are over for every snapshot
 * @param freezeAge a page with an unfrozen tuple older than this is frozen; at least {@code horizonAge}
 * @param oldestAge the age of relfrozenxid; an older unfrozen id is damage
 * @param oldestMultiXactAge the age of relminmxid
 */
public record Cutoffs(
        int nextXid, int horizonAge, int freezeAge, int oldestAge, int nextMultiXact, int oldestMultiXactAge) {
    public int horizonXid() {
        return nextXid - horizonAge;
    }
}
