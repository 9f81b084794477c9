package io.coldvac.engine.catalog;

/** How an index sorts the values of one column, as far as that can be done without the server. Intents store the name. */
public enum KeyOrder {
    UNKNOWN,
    /** As signed integers of the column's length. */
    INTEGER,
    /** By unsigned bytes, with a prefix first. */
    BYTES
}
