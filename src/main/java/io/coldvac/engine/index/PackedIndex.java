package io.coldvac.engine.index;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.PgVersion;
import io.coldvac.engine.settings.SettingValues;
import java.util.Map;
import java.util.function.LongPredicate;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;

/** Works out how large an index would be if it were built anew, from the pages that its {@link IndexReader} has passed. */
public interface PackedIndex {
    /**
     * The rewritten table that the index is built on.
     *
     * @param kept makes, for one thread, the test of whether an old TID still leads to a row
     * @param newPlace about where an old TID's row goes, as {@code block << 11 | offset}; known only for GIN
     * @param options the index's reloptions
     * @param operatorClass the symbol of its first support function; empty if that is not known
     */
    record Build(
            long rows,
            long heapPages,
            Supplier<LongPredicate> kept,
            LongUnaryOperator newPlace,
            Map<String, String> options,
            String operatorClass,
            PgVersion version) {
        public int fillfactor(int fallback) {
            return Math.clamp(
                    SettingValues.integer(options.getOrDefault("fillfactor", ""))
                            .orElse(fallback),
                    10,
                    100);
        }

        /** VACUUM FULL checks no constraint, and so deduplicates a unique index too. */
        public boolean deduplicates() {
            return SettingValues.bool(options.getOrDefault("deduplicate_items", ""))
                    .orElse(true);
        }
    }

    /** Called from any thread, with the TIDs that the reader found on the page. */
    default void count(int block, Page page, long[] tids, int count, LongPredicate kept) {}

    /** {@code figures} are the reader's, and {@code keptShare} is the share of its TIDs that stay. */
    long pages(Map<String, Number> figures, double keptShare);

    /** Whether the size is only a guess. Asked for after {@link #pages}. */
    default boolean isRough() {
        return false;
    }
}
