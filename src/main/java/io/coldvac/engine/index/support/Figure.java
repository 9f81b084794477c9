package io.coldvac.engine.index.support;

import java.util.Locale;

/** What inspect reports of an index, in the order shown. The names are those of the pgstattuple extension. */
public enum Figure {
    VERSION,
    TREE_LEVEL,
    INDEX_SIZE,
    ROOT_BLOCK_NO,
    PAGES_PER_RANGE,
    INTERNAL_PAGES,
    LEAF_PAGES,
    ENTRY_PAGES,
    DATA_PAGES,
    PENDING_PAGES,
    BUCKET_PAGES,
    OVERFLOW_PAGES,
    BITMAP_PAGES,
    REVMAP_PAGES,
    EMPTY_PAGES,
    DELETED_PAGES,
    UNUSED_PAGES,
    AVG_LEAF_DENSITY,
    LEAF_FRAGMENTATION,
    ENTRIES,
    PENDING_TUPLES,
    SUMMARIZED_RANGES,
    LIVE_ITEMS,
    DEAD_ITEMS,
    PLACEHOLDERS,
    REDIRECTS,
    HEAP_TIDS,
    TUPLE_COUNT,
    TUPLE_LEN,
    DEAD_TUPLE_COUNT,
    DEAD_TUPLE_LEN,
    FREE_SPACE,
    FREE_PERCENT;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
