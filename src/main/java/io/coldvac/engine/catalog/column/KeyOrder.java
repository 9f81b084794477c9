package io.coldvac.engine.catalog.column;

/** How an index sorts the values of one column, as far as that can be done without the server. Intents store the name. */
public enum KeyOrder {
    UNKNOWN,
    /** In no known order, but values differ if their bytes do, trailing blanks aside. */
    DISTINCT_BYTES,
    /** As signed integers of the column's length. */
    INTEGER,
    UNSIGNED,
    FLOAT,
    NUMERIC,
    INTERVAL,
    /** By unsigned bytes, with a prefix first. */
    BYTES,
    /** The same for values that are all ASCII. Releases of the C library disagree on the rest of C.UTF-8. */
    ASCII
}
