package io.coldvac.fault;

import java.util.function.IntPredicate;
import java.util.random.RandomGenerator;

/** How much the seeded tests do. The defaults are the quick share that every build runs. */
final class Effort {
    static final long SEED = Long.getLong("coldvac.seed", 1);

    /** With {@code -Dcoldvac.faults=all}, every write and sync of a job gets each fault. */
    static final boolean ALL_FAULTS = "all".equals(System.getProperty("coldvac.faults"));

    /** Mutated inputs for each version. */
    static final int MUTATIONS = Integer.getInteger("coldvac.mutations", 600);

    /** Where the numbered mutations start, to repeat one or to share a long run out. */
    static final int FIRST_MUTATION = Integer.getInteger("coldvac.firstMutation", 0);

    private Effort() {}

    /** Picks {@code wanted} of the points 0 to {@code count - 1}, evenly spread. */
    static IntPredicate spread(int wanted, int count, RandomGenerator random) {
        int step = Math.max(1, count / wanted);
        int phase = random.nextInt(step);
        return point -> point % step == phase;
    }
}
