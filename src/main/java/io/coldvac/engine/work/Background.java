package io.coldvac.engine.work;

import io.coldvac.engine.io.Monitors;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Background threads that start when there is work for them and end when there is none. */
public final class Background implements Executor {
    private final Deque<Runnable> tasks = new ArrayDeque<>();
    private int width = 1;
    private int running;

    /** Tasks start in the order given. They must not throw. */
    @Override
    public synchronized void execute(Runnable task) {
        tasks.addLast(task);
        if (running < width) {
            EngineThreads.start(this::work);
            running++;
        }
    }

    /** Adds the task unless it is still waiting from before. */
    public synchronized void executeOnce(Runnable task) {
        if (!tasks.contains(task)) {
            execute(task);
        }
    }

    public synchronized void widen(int limit) {
        width = Math.max(width, Math.min(limit, width + 1));
    }

    public synchronized void awaitIdle() {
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
