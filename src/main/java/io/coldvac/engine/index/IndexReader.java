package io.coldvac.engine.index;

import io.coldvac.engine.page.PageVisitor;
import java.util.Map;

/**
 * Reads one index for verify and inspect, and changes nothing: a parallel scan of the whole main fork with one
 * {@link #visitor} for each worker, then {@link #checkLinks} and {@link #figures} on one thread.
 */
public interface IndexReader {
    /** Takes the heap TIDs of one index page at a time. One instance serves one thread. */
    @FunctionalInterface
    interface TidSink {
        /** The first {@code count} of {@code tids} are packed TIDs. The array is reused after the call. */
        void accept(int block, long[] tids, int count);
    }

    /** Hears of a fault that spans pages. */
    @FunctionalInterface
    interface Faults {
        /** {@code what} is a clause without a full stop. */
        void report(int block, String what);
    }

    /** Checks each page by itself, throwing {@code CorruptPageException}. The scan may go on after that. */
    PageVisitor visitor(TidSink sink);

    /** Checks how the pages fit together. A link to or from a page that was damaged is not reported again. */
    void checkLinks(Faults faults);

    /**
     * In a fixed order, under the column names of pgstatindex, pgstatginindex, pgstathashindex and pgstattuple where
     * these have the figure. Values are {@code Long} or finite {@code Double}; a mean over no pages is left out. All
     * methods give {@code index_size}, and those that hold TIDs give their number as {@code heap_tids}.
     */
    Map<String, Number> figures();
}
