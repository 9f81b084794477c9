package io.coldvac.engine.work;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;

/** Runs independent tasks side by side within a job's worker limit. */
public final class Workers {
    private final AtomicInteger next = new AtomicInteger();
    private final int tasks;
    private final IntConsumer task;
    private final Crew crew;

    private Workers(WorkControl control, int maxHelpers, int tasks, IntConsumer task) {
        this.tasks = tasks;
        this.task = task;
        this.crew = new Crew(control, Math.max(0, Math.min(maxHelpers, tasks - 1)), this::work);
    }

    /**
     * Starts tasks 0 to {@code tasks - 1} in order, on the caller's thread and at most {@code maxHelpers} others. After
     * a failure or a cancellation no further one starts, and that is thrown once the running ones have ended.
     */
    public static void run(WorkControl control, int maxHelpers, int tasks, IntConsumer task) {
        Workers workers = new Workers(control, maxHelpers, tasks, task);
        workers.crew.run();
        if (workers.next.get() < tasks) {
            control.checkCancelled();
        }
    }

    private void work(int member) {
        while (crew.mayClaim(member)) {
            int claimed = next.getAndIncrement();
            if (claimed >= tasks) {
                return;
            }
            crew.recruit(tasks - claimed - 1);
            task.accept(claimed);
        }
    }
}
