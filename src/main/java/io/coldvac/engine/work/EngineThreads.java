package io.coldvac.engine.work;

import io.coldvac.engine.error.ColdvacException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The threads that touch a cluster's files. Nothing interrupts them, because an interrupt closes a file under every
 * thread that uses it.
 */
public final class EngineThreads {
    private static final ExecutorService POOL = Executors.newCachedThreadPool(
            Thread.ofPlatform().daemon().name("coldvac-worker-", 1).factory());

    private EngineThreads() {}

    public static void start(Runnable task) {
        POOL.execute(task);
    }

    public static CompletableFuture<?> async(Runnable task) {
        return CompletableFuture.runAsync(task, POOL);
    }

    /** Runs a job on such a thread and waits for it. Interrupting the caller cancels the job. */
    public static <T> T call(WorkControl control, Supplier<T> job) {
        CompletableFuture<T> result = CompletableFuture.supplyAsync(job, POOL);
        try {
            return result.get();
        } catch (InterruptedException e) {
            control.cancel();
            Thread.currentThread().interrupt();
            return join(result);
        } catch (ExecutionException e) {
            return join(result);
        }
    }

    public static <T extends @Nullable Object> T join(CompletableFuture<T> future) {
        try {
            return future.join();
        } catch (CompletionException e) {
            throw unchecked(Objects.requireNonNullElse(e.getCause(), e));
        }
    }

    static RuntimeException unchecked(Throwable failure) {
        return failure instanceof RuntimeException runtime ? runtime : ColdvacException.of(failure);
    }
}
