package io.coldvac.storage;

import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Background threads that start when there is work for them and end when there is none. */
final class Lane {
    private final Deque<Runnable> tasks = new ArrayDeque<>();
    private int width = 1;
    private int running;

    /** Tasks start in the order given. They must not throw. */
    synchronized void execute(Runnable task) {
        tasks.addLast(task);
        if (running < width) {
            EngineThreads.start(this::work);
            running++;
        }
    }

    /** Adds the task unless one is still waiting, which will do the same work. */
    synchronized void executeOnce(Runnable task) {
        if (tasks.isEmpty()) {
            execute(task);
        }
    }

    synchronized void widen(int limit) {
        width = Math.max(width, Math.min(limit, width + 1));
    }

    synchronized void awaitIdle() {
        Monitors.await(this, () -> running == 0);
    }

    private void work() {
        for (Runnable task = next(); task != null; task = next()) {
            task.run();
        }
    }

    private synchronized @Nullable Runnable next() {
        Runnable task = tasks.pollFirst();
        if (task == null) {
            running--;
            notifyAll();
        }
        return task;
    }
}
