package io.coldvac.engine.index.btree;

import io.coldvac.engine.catalog.column.Column;
import io.coldvac.engine.format.Decompression;
import io.coldvac.engine.index.support.IndexTuple;
import io.coldvac.engine.index.support.Pages;

/** Steps through the columns of a leaf's entry that lies in an array of words. */
final class KeyCursor {
    private static final int HAS_NULLS = 0x8000;
    private static final int NULL_BITMAP_BYTES = 8;

    private long[] words = {};
    private int first;
    private int keyBytes;
    private boolean hasNulls;
    private int column;
    private int end;

    /** The current column. It is stored from {@code start} to before {@code end}, and its header ends at {@code valueStart}. */
    private boolean isNull;

    private boolean compressed;
    private int start;
    private int valueStart;

    void start(long[] entryWords, int at) {
        words = entryWords;
        first = at;
        keyBytes = BtreeLeaf.keyBytes(words[at]);
        hasNulls = (IndexTuple.info(words[at]) & HAS_NULLS) != 0;
        column = 0;
        end = IndexTuple.HEADER_BYTES + (hasNulls ? NULL_BITMAP_BYTES : 0);
    }

    void next(Column type) {
        isNull = hasNulls && (u8(IndexTuple.HEADER_BYTES + column / 8) >> (column % 8) & 1) == 0;
        column++;
        compressed = false;
        if (isNull) {
            return;
        }
        // Padding is zero, and a short varlena, which has none before it, never begins with zero.
        boolean varlena = type.length() == Column.VARLENA;
        start = varlena && u8(end) != 0 ? end : (end + type.alignment() - 1) & -type.alignment();
        valueStart = start;
        if (varlena) {
            readVarlena();
            return;
        }
        end = valueStart + Math.max(1, type.length());
        while (type.length() == Column.C_STRING && u8(end - 1) != 0) {
            end++;
        }
        checkWithin(end);
    }

    private void readVarlena() {
        int at = valueStart;
        boolean isShort = (u8(at) & 1) != 0;
        compressed = (u8(at) & 3) == 2;
        int length = isShort ? u8(at) >> 1 : i32(at) >>> 2;
        valueStart += isShort ? 1 : 4;
        end = at + length;
        Pages.require(end >= valueStart, "a key has an impossible length");
        checkWithin(end);
    }

    boolean isNull() {
        return isNull;
    }

    /** Where the columns so far end, in bytes from the start of the entry. */
    int end() {
        return end;
    }

    boolean isCompressed() {
        return compressed;
    }

    /** Whether the current column is a varlena with a header of one byte, which is not aligned. */
    boolean isShort() {
        return valueStart == start + 1;
    }

    /** The current column as the entry holds it. */
    byte[] stored() {
        return bytes(start, end);
    }

    /** The current column's content: without a header, and not compressed. */
    byte[] value() {
        return compressed
                ? Decompression.value(i32(valueStart), bytes(valueStart + Integer.BYTES, end))
                : bytes(valueStart, end);
    }

    byte[] bytes(int from, int to) {
        Pages.require(from <= to, "a key has an impossible length");
        byte[] bytes = new byte[to - from];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) u8(from + i);
        }
        return bytes;
    }

    private int i32(int at) {
        return u8(at) | u8(at + 1) << 8 | u8(at + 2) << 16 | u8(at + 3) << 24;
    }

    private int u8(int at) {
        checkWithin(at + 1);
        return (int) (words[first + (at >> 3)] >>> (8 * at)) & 0xFF;
    }

    private void checkWithin(int bytes) {
        Pages.require(bytes <= keyBytes, "an entry on or before this page is too short for the index's columns");
    }
}
