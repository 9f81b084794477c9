package io.coldvac.engine.vacuum.request;

/** VACUUM's INDEX_CLEANUP. */
public enum IndexCleanup {
    /** Leaves the indexes alone if under 2% of the table's pages have dead items. */
    AUTO,
    ON,
    OFF
}
