package io.coldvac.testing;

import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;

/** Closes at exit what tests share or left open, newest first, so that a server stops before its files go. */
public final class Leftovers {
    private static final Deque<AutoCloseable> OPEN = new ConcurrentLinkedDeque<>();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(Leftovers::closeAll, "test-leftovers"));
    }

    private Leftovers() {}

    public static void register(AutoCloseable resource) {
        OPEN.addFirst(resource);
    }

    public static void forget(AutoCloseable resource) {
        OPEN.remove(resource);
    }

    private static void closeAll() {
        for (AutoCloseable resource = OPEN.poll(); resource != null; resource = OPEN.poll()) {
            try {
                resource.close();
            } catch (Exception e) {
                System.err.println("Could not clean up after a test: " + e);
            }
        }
    }
}
