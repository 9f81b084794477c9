package io.coldvac.engine.work;

import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.function.Supplier;

/**
 * Keeps a few working areas from one scan for the next. For a table of a few pages, making them anew would take longer
 * than the scan. One that is not given back, as after a failure, is simply collected.
 */
public final class Spares<T> {
    private final Queue<T> idle =
            new ArrayBlockingQueue<>(4 * Runtime.getRuntime().availableProcessors());
    private final Supplier<T> maker;

    public Spares(Supplier<T> maker) {
        this.maker = maker;
    }

    public T take() {
        T spare = idle.poll();
        return spare != null ? spare : maker.get();
    }

    /** The caller must not use it again. */
    public void giveBack(T spare) {
        idle.offer(spare);
    }
}
