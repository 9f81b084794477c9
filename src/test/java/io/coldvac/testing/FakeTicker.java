package io.coldvac.testing;

import io.coldvac.engine.work.Ticker;
import java.util.List;
import java.util.PriorityQueue;
import java.util.concurrent.CompletableFuture;

/** Runs workers on real threads in simulated time: the clock moves only when all of them are asleep. */
public final class FakeTicker implements Ticker {
    private final PriorityQueue<Long> alarms = new PriorityQueue<>();
    private long now;
    private int workers;

    @Override
    public synchronized long nanos() {
        return now;
    }

    @Override
    public synchronized void sleep(long nanos) {
        long alarm = now + nanos;
        alarms.add(alarm);
        advanceIfAllSleep();
        while (now < alarm) {
            try {
                wait();
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    public void run(List<Runnable> bodies) {
        synchronized (this) {
            workers = bodies.size();
        }
        CompletableFuture.allOf(bodies.stream()
                        .map(body -> CompletableFuture.runAsync(body, task -> new Thread(task).start())
                                .whenComplete((_, _) -> leave()))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
    }

    private synchronized void leave() {
        workers--;
        advanceIfAllSleep();
    }

    private void advanceIfAllSleep() {
        if (workers > 0 && alarms.size() == workers) {
            now = alarms.peek();
            alarms.removeIf(alarm -> alarm <= now);
            notifyAll();
        }
    }
}
