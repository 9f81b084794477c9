package io.coldvac.fault;

import java.util.Optional;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Keeps a copy of a storage from just before one of its writes or syncs, each as likely as any other. */
final class RandomMoment implements Operation.Observer {
    private final SimulatedStorage storage;
    private final RandomGenerator random;
    private @Nullable SimulatedStorage kept;
    private int seen;

    RandomMoment(SimulatedStorage storage, RandomGenerator random) {
        this.storage = storage;
        this.random = random;
    }

    @Override
    public void before(Operation operation) {
        if (operation.changesAnything() && random.nextInt(++seen) == 0) {
            kept = storage.copy();
        }
    }

    /** Empty if nothing was written. */
    Optional<SimulatedStorage> afterPowerCut() {
        return Optional.ofNullable(kept).map(copy -> copy.afterPowerCut(Loss.TORN, random));
    }
}
