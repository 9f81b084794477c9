package io.coldvac.fault;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiPredicate;
import java.util.function.IntPredicate;

/** A job's storage just before one of its writes or syncs. */
record Moment(int number, Operation next, SimulatedStorage state) {
    /** Runs the job once, and keeps about {@code wanted} moments, evenly spread. */
    static List<Moment> of(Scenario scenario, int wanted, SplittableRandom random) {
        IntPredicate chosen = Effort.spread(wanted, Judge.of(scenario).count(Operation::changesAnything), random);
        return of(scenario, scenario.storage(), (point, _) -> chosen.test(point));
    }

    /** Runs the job once on {@code storage}, and keeps the moments that are chosen by their number and operation. */
    static List<Moment> of(Scenario scenario, SimulatedStorage storage, BiPredicate<Integer, Operation> chosen) {
        List<Moment> moments = new ArrayList<>();
        AtomicInteger point = new AtomicInteger();
        scenario.run(storage.observe(0, operation -> {
            if (operation.changesAnything() && chosen.test(point.getAndIncrement(), operation)) {
                moments.add(new Moment(point.get() - 1, operation, storage.copy()));
            }
        }));
        return moments;
    }

    @Override
    public String toString() {
        return "point " + number + ", before " + next;
    }
}
