package io.coldvac.engine.catalog.column;

/**
 * How a tuple stores one column.
 *
 * @param length attlen: the bytes, or {@link #VARLENA} or {@link #C_STRING}
 * @param alignment attalign in bytes
 * @param missingBytes the length of its value in rows that are older than the column, or 0 if that is null
 * @param missingCompressedBytes about the same once compressed, or 0 if that gains too little
 */
public record Column(
        int length, int alignment, boolean dropped, Storage storage, int missingBytes, int missingCompressedBytes) {
    public static final int VARLENA = -1;
    public static final int C_STRING = -2;

    /** attstorage: whether a value may be compressed, and moved to the TOAST table. */
    public enum Storage {
        PLAIN,
        EXTERNAL,
        EXTENDED,
        MAIN
    }

    public Column(int length, int alignment, boolean dropped) {
        this(length, alignment, dropped, Storage.PLAIN, 0, 0);
    }
}
