package io.coldvac.engine.index.hnsw;

import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The elements that are at hand, within a limit. Any thread may use it; a hit takes no lock. */
final class ElementCache implements AutoCloseable {
    /** Many indexes may be repaired side by side, and together they must leave the Java heap room. */
    private static final long LIMIT_OF_ALL = Runtime.getRuntime().maxMemory() / 4;

    private static final AtomicLong BYTES_OF_ALL = new AtomicLong();

    /** An element's fields are final, so a thread that sees it sees it whole. */
    private final @Nullable Element[] elements;

    private final long limit;
    private long bytes;
    private int hand;

    ElementCache(int items, long limit) {
        this.elements = new Element[items];
        this.limit = limit;
    }

    @Nullable
    Element get(int item) {
        return elements[item];
    }

    synchronized void put(int item, Element element) {
        forget(item);
        while (bytes > 0 && (bytes > limit || BYTES_OF_ALL.get() > LIMIT_OF_ALL)) {
            forget(hand);
            hand = (hand + 1) % elements.length;
        }
        elements[item] = element;
        count(element.bytes());
    }

    synchronized void forget(int item) {
        Element old = elements[item];
        if (old != null) {
            elements[item] = null;
            count(-old.bytes());
        }
    }

    private void count(long more) {
        bytes += more;
        BYTES_OF_ALL.addAndGet(more);
    }

    @Override
    public synchronized void close() {
        count(-bytes);
    }
}
