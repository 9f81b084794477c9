package io.coldvac.engine.index.hnsw;

import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The values and links that are at hand, within a limit. Changed links stay until they are written. Any thread may use
 * it; a hit takes no lock, since the fields of both are final.
 */
final class ElementCache implements AutoCloseable {
    /** Many indexes may be repaired side by side, and together they must leave the Java heap room. */
    private static final long LIMIT_OF_ALL = Runtime.getRuntime().maxMemory() / 4;

    private static final AtomicLong BYTES_OF_ALL = new AtomicLong();

    private final @Nullable Value[] values;
    private final @Nullable Links[] links;
    private final BitSet changed = new BitSet();

    /** What can be dropped, the oldest first: an element's number for its value, and the complement for its links. */
    private final Queue<Integer> arrivals = new ArrayDeque<>();

    private final long limit;
    private long bytes;
    private long changedBytes;

    ElementCache(int items, long limit) {
        this.values = new Value[items];
        this.links = new Links[items];
        this.limit = limit;
    }

    @Nullable
    Value value(int item) {
        return values[item];
    }

    @Nullable
    Links links(int item) {
        return links[item];
    }

    synchronized boolean isFull() {
        return bytes > limit || BYTES_OF_ALL.get() > LIMIT_OF_ALL;
    }

    synchronized void put(int item, Value value) {
        makeRoom();
        if (values[item] == null) {
            values[item] = value;
            arrivals.add(item);
            count(value.bytes());
        }
    }

    synchronized void put(int item, Links stored) {
        makeRoom();
        if (links[item] == null) {
            links[item] = stored;
            arrivals.add(~item);
            count(stored.bytes());
        }
    }

    synchronized void change(int item, Links fresh) {
        makeRoom();
        Links old = links[item];
        int oldBytes = old == null ? 0 : old.bytes();
        changedBytes += fresh.bytes() - (changed.get(item) ? oldBytes : 0);
        changed.set(item);
        links[item] = fresh;
        count(fresh.bytes() - oldBytes);
    }

    /** Whether the changed links have begun to crowd out the rest. */
    synchronized boolean holdsManyChanges() {
        return isFull() ? changedBytes > bytes / 2 : changedBytes > Math.min(limit, LIMIT_OF_ALL) / 2;
    }

    /** The caller writes them before anything more is read. */
    synchronized List<Links> takeChanges() {
        List<Links> taken = changed.stream()
                .mapToObj(item -> Objects.requireNonNull(links[item]))
                .toList();
        changed.stream().forEach(item -> arrivals.add(~item));
        changed.clear();
        changedBytes = 0;
        return taken;
    }

    private void makeRoom() {
        while (!arrivals.isEmpty() && isFull()) {
            int oldest = arrivals.remove();
            if (oldest >= 0) {
                count(-Objects.requireNonNull(values[oldest]).bytes());
                values[oldest] = null;
            } else if (!changed.get(~oldest) && links[~oldest] != null) {
                count(-Objects.requireNonNull(links[~oldest]).bytes());
                links[~oldest] = null;
            }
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
