package io.coldvac.engine.index.support;

import io.coldvac.engine.format.Tid;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The entries on which an index's build is played through. Of too many it keeps those of every fourth run of heap
 * pages, then of every sixteenth, and so on. Neighbours thus stay together, and a tree that splits in two or in four
 * ends as far from its next round of splits as the whole would. Safe from any thread.
 */
public final class KeySample<K> {
    private static final int MAX_ENTRIES = 1 << 18;
    private static final int RUN_BITS = 6;

    /** Up to this share of entries can be guessed at without spoiling the result. */
    private static final double NEGLIGIBLE = 0.05;

    /** {@code bytes} is the size of its tuple. */
    public record Entry<K>(long tid, int bytes, K key) {}

    private final List<Entry<K>> entries = new ArrayList<>();
    private long runMask;
    private long keyed;
    private long keyless;
    private long keylessBytes;

    /** {@code key} is null if there is none, or none that is understood. */
    public synchronized void add(long tid, int bytes, @Nullable K key) {
        if (key == null) {
            keyless++;
            keylessBytes += bytes + Integer.BYTES;
            return;
        }
        keyed++;
        if (entries.size() == MAX_ENTRIES && runMask < Integer.MAX_VALUE) {
            runMask = runMask << 2 | 3;
            entries.removeIf(entry -> !isSampled(entry.tid()));
        }
        if (isSampled(tid) && entries.size() < MAX_ENTRIES) {
            entries.add(new Entry<>(tid, bytes, key));
        }
    }

    private boolean isSampled(long tid) {
        return (Tid.block(tid) >>> RUN_BITS & runMask) == 0;
    }

    /** As a build meets them. */
    public synchronized List<Entry<K>> inHeapOrder() {
        return entries.stream().sorted(Comparator.comparingLong(Entry::tid)).toList();
    }

    /** How many entries each one of the sample stands for. */
    public synchronized double scale() {
        return (double) keyed / Math.max(1, entries.size());
    }

    /** With their line pointers. */
    public synchronized long keylessBytes() {
        return keylessBytes;
    }

    public synchronized boolean isRepresentative() {
        return keyless <= NEGLIGIBLE * keyed && (keyed == 0 || !entries.isEmpty());
    }
}
