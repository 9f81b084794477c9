package io.coldvac.engine.log;

import io.coldvac.engine.edit.PageWatch;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.kernel.PageChecksum;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A sequential log that makes batches durable before their pages are written in place.
 *
 * <p>Encoding runs on any number of workers at once, while the pages are in their caches, and changes nothing in the
 * log. The rest is for one thread at a time, with the batches in order. After a crash, what can be read back must be a
 * prefix of what was appended, and must include all that was synced. After an exception in that ordered part the log is
 * not used again: recovery takes over.
 */
public interface RedoLog {
    /** An encoded batch. It may refer to the batch's pages, so they stay as they are until it is appended. */
    interface Entry {
        /** Places the finished bytes, stamps the LSNs if the log has any, and returns the bytes that took. */
        long append() throws IOException;
    }

    /** Whether {@link #encodePage} has use for the old page, which then has to be kept while it changes. */
    default boolean usesOldPages() {
        return false;
    }

    /**
     * Takes one of the buffer's pages just after its change, and sets its checksum unless an LSN is still to come.
     *
     * @param old null if the encoding must do without the old page
     */
    default void encodePage(RunBuffer buffer, int block, Page page, @Nullable PageWatch old, boolean checksum) {
        if (checksum && !assignsLsns() && !page.isNew()) {
            page.setChecksum(PageChecksum.compute(page, block));
        }
    }

    /** Follows {@link #encodePage} for each of the batch's pages. */
    Entry encode(Batch batch);

    /** Whether an append gives the pages their LSNs, as WAL does. */
    default boolean assignsLsns() {
        return false;
    }

    /** Only a log that keeps nothing may leave this as it is. */
    default void sync() throws IOException {}

    /** The sequence number through which pages must be durable in place before {@code batch} fits; 0 if it fits now. */
    default long needsDurable(Batch batch) {
        return 0;
    }

    /** Hears that all batches through {@code sequence} are durable in place, so recovery need not replay them. */
    default void durableThrough(long sequence) throws IOException {}
}
