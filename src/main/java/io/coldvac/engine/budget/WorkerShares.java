package io.coldvac.engine.budget;

import java.util.List;
import java.util.function.ToIntFunction;

/** Deals a budget of workers out to jobs. Leaders are not counted: every job has one. */
final class WorkerShares {
    private WorkerShares() {}

    /**
     * One job's claim.
     *
     * @param wanted what the work at hand could use
     * @param cap the most that it may have
     */
    record Claim(int wanted, int cap) {}

    /**
     * Deals one at a time in turn, oldest job first, so later jobs can never take all of an old one's workers. What
     * nobody wants now is dealt too, so that a job can use it the moment that it reaches a large relation.
     */
    static int[] deal(int budget, List<Claim> oldestFirst) {
        int[] shares = new int[oldestFirst.size()];
        int left = dealUpTo(budget, shares, oldestFirst, claim -> Math.min(claim.wanted(), claim.cap()));
        dealUpTo(left, shares, oldestFirst, Claim::cap);
        return shares;
    }

    private static int dealUpTo(int budget, int[] shares, List<Claim> claims, ToIntFunction<Claim> ceiling) {
        int left = budget;
        int before;
        do {
            before = left;
            for (int i = 0; i < shares.length && left > 0; i++) {
                if (shares[i] < ceiling.applyAsInt(claims.get(i))) {
                    shares[i]++;
                    left--;
                }
            }
        } while (left < before);
        return left;
    }
}
