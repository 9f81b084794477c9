package io.coldvac.engine.page;

import io.coldvac.engine.work.Background;
import java.lang.foreign.MemorySegment;

/** Where a store's changes go. As it stands, this is the sink of a store that only reads. */
interface ChangeSink {
    /** Whether the fork's pages go to WAL, which sets their LSNs, so that their checksums have to wait. */
    default boolean usesWal(Fork fork) {
        return false;
    }

    /** Whether a scan must describe its changes to the fork in {@link RunBuffer#delta}. */
    default boolean wantsDeltas(Fork fork) {
        return false;
    }

    /** The thread that reads for a serial scan. One that also writes keeps a third from taking the scan's core. */
    default Background spareThread() {
        return new Background();
    }

    /** Unless it is negative, {@code changedBy} is a batch at or before which this job changed one of the pages. */
    default void read(Fork fork, int block, MemorySegment target, long changedBy) {
        fork.segments.read(block, target);
    }

    /** Takes the change, with its buffer, and fixes its place in the order. It may throw only once it owns the buffer. */
    void enqueue(Change change);

    /** Sets queued changes moving. With {@code inBackground} the caller's own time is not to be spent on that. */
    default void flush(boolean inBackground) {}

    default void extend(Fork fork, int blocks) {
        throw new IllegalStateException("the store is read-only");
    }

    default boolean isDurable(Fork fork) {
        return true;
    }

    /** Whether the image's files are written. */
    default boolean writes() {
        return false;
    }

    /** Whether a file that could not be written without changing another copy is refused. */
    default boolean refusesSharedFiles() {
        return writes();
    }

    /** Hears that a fork has lost its last user, and returns whether its files may be closed now. */
    default boolean release(Fork fork) {
        return isDurable(fork);
    }

    /** The highest LSN given to a page so far, or 0. */
    default long highestLsn() {
        return 0;
    }

    default void drain() {}

    default void settle() {}

    default void close() {}
}
