package io.coldvac.engine.catalog;

/**
 * How a tuple stores one column.
 *
 * @param length attlen: the bytes, or {@link #VARLENA} or {@link #C_STRING}
 * @param alignment attalign in bytes
 */
public record Column(int length, int alignment, boolean dropped) {
    public static final int VARLENA = -1;
    public static final int C_STRING = -2;
}
