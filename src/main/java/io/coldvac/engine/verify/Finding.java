package io.coldvac.engine.verify;

import org.jspecify.annotations.Nullable;

/**
 * One piece of damage.
 *
 * @param relation the table or index, as an SQL name
 * @param block counted from the start of the fork
 * @param item the offset number within the block
 * @param message names the place too, and is fit to show as it is
 */
public record Finding(
        Type type,
        @Nullable String database,
        @Nullable String relation,
        @Nullable String file,
        @Nullable Long block,
        @Nullable Integer item,
        String message) {
    /** The rule that is broken. Programs depend on these names. */
    public enum Type {
        /** A file is missing, or has an impossible length. */
        FILE,
        CATALOG,
        CHECKSUM,
        /** A page's header, line pointers or items break their format, or its LSN lies past the end of WAL. */
        PAGE_STRUCTURE,
        HOT_CHAIN,
        /** A transaction or multixact id is out of bounds, has no status, or contradicts its hint bit. */
        TRANSACTION_ID,
        VISIBILITY_MAP,
        /** An index's pages do not fit together. */
        INDEX_STRUCTURE,
        /** An index entry leads to no row, and so would one day lead to the wrong one. */
        INDEX_ENTRY
    }
}
