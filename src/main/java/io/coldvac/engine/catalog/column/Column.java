package io.coldvac.engine.catalog.column;

/**
 * How a tuple stores one column.
 *
 * @param length attlen: the bytes, or {@link #VARLENA} or {@link #C_STRING}
 * @param alignment attalign in bytes
 * @param missingBytes the length of its value in rows that are older than the column, or 0 if that is null
 */
public record Column(int length, int alignment, boolean dropped, int missingBytes) {
    public static final int VARLENA = -1;
    public static final int C_STRING = -2;

    public Column(int length, int alignment, boolean dropped) {
        this(length, alignment, dropped, 0);
    }
}
