package io.coldvac.engine.log;

import java.io.IOException;

/**
 * A sequential log that makes batches durable before their pages are written in place. One thread at a time calls it,
 * with the batches in order. After a crash, what can be read back must be a prefix of what was appended, and must
 * include all that was synced. After any exception the log is not used again: recovery takes over.
 */
public interface RedoLog {
    /** Appends the batch and returns the bytes that took. WAL also sets each page's LSN; checksums are set later. */
    long append(Batch batch) throws IOException;

    void sync() throws IOException;

    /** The sequence number through which pages must be durable in place before {@code batch} fits; 0 if it fits now. */
    default long needsDurable(Batch batch) {
        return 0;
    }

    /** Hears that all batches through {@code sequence} are durable in place, so recovery need not replay them. */
    default void durableThrough(long sequence) throws IOException {}
}
