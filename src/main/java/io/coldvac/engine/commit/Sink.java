package io.coldvac.engine.commit;

import io.coldvac.engine.log.Batch;
import io.coldvac.engine.log.RedoLog;
import io.coldvac.engine.log.Target;
import io.coldvac.engine.relation.RelationFile;
import io.coldvac.engine.work.Background;
import java.lang.foreign.MemorySegment;

/** Where a store's batches go. As it stands, this is the sink of a store that only reads. */
public interface Sink {
    Sink READ_ONLY = new Sink() {};

    /** The log for which the relation's batches are to be encoded. */
    default RedoLog logOf(RelationFile relation) {
        return _ -> {
            throw new IllegalStateException("the store is read-only");
        };
    }

    /** The thread that reads for a serial scan. One that also writes keeps a third from taking the scan's core. */
    default Background spareThread() {
        return new Background();
    }

    /** Unless it is negative, {@code changedBy} is a batch at or before which this job changed one of the pages. */
    default void read(Target fork, int block, MemorySegment target, long changedBy) {
        fork.segments.read(block, target);
    }

    /** Takes an encoded batch, and its buffer even if it throws, and fixes its place in the order. */
    default void enqueue(Batch batch) {
        throw new IllegalStateException("the store is read-only");
    }

    /** Sets queued batches moving. With {@code inBackground} the caller's own time is not to be spent on that. */
    default void flush(boolean inBackground) {}

    /** Makes durable what has to precede any change to the relation. A batch does that by itself. */
    default void beforeChange(RelationFile relation) {
        throw new IllegalStateException("the store is read-only");
    }

    default void extend(Target fork, int oldBlocks, int blocks) {
        throw new IllegalStateException("the store is read-only");
    }

    default boolean isDurable(Target fork) {
        return true;
    }

    /** Whether the cluster's files are written. */
    default boolean writes() {
        return false;
    }

    /** Whether a file that could not be written without changing another copy is refused. */
    default boolean refusesSharedFiles() {
        return writes();
    }

    /** Hears that a fork has lost its last user, and returns whether its files may be closed now. */
    default boolean release(Target fork) {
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
