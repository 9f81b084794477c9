package io.coldvac.engine.index.btree;

import io.coldvac.engine.catalog.Column;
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

    /** The current column. Its value lies from {@code valueStart} to before {@code valueEnd}. */
    private boolean isNull;

    private boolean compressed;
    private int valueStart;
    private int valueEnd;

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
        valueStart = varlena && u8(end) != 0 ? end : (end + type.alignment() - 1) & -type.alignment();
        if (varlena) {
            readVarlena();
            return;
        }
        end = valueStart + Math.max(1, type.length());
        while (type.length() == Column.C_STRING && u8(end - 1) != 0) {
            end++;
        }
        checkWithin(end);
        valueEnd = end;
    }

    private void readVarlena() {
        int at = valueStart;
        boolean isShort = (u8(at) & 1) != 0;
        compressed = (u8(at) & 3) == 2;
        int length = isShort ? u8(at) >> 1 : (u8(at) | u8(at + 1) << 8 | u8(at + 2) << 16 | u8(at + 3) << 24) >>> 2;
        valueStart += isShort ? 1 : 4;
        end = at + length;
        Pages.require(end >= valueStart, "a key has an impossible length");
        checkWithin(end);
        // The type may be bpchar, for which trailing blanks do not count.
        valueEnd = end;
        while (valueEnd > valueStart && u8(valueEnd - 1) == ' ') {
            valueEnd--;
        }
    }

    boolean isNull() {
        return isNull;
    }

    /** Where the columns so far end, in bytes from the start of the entry. */
    int end() {
        return end;
    }

    /** Whether two values that are not null have different images. One value can be compressed in several ways. */
    boolean provesDifferent(KeyCursor other) {
        if (compressed || other.compressed) {
            return false;
        }
        int length = valueEnd - valueStart;
        boolean different = length != other.valueEnd - other.valueStart;
        for (int i = 0; i < length && !different; i++) {
            different = u8(valueStart + i) != other.u8(other.valueStart + i);
        }
        return different;
    }

    private int u8(int at) {
        checkWithin(at + 1);
        return (int) (words[first + (at >> 3)] >>> (8 * at)) & 0xFF;
    }

    private void checkWithin(int bytes) {
        Pages.require(bytes <= keyBytes, "an entry on or before this page is too short for the index's columns");
    }
}
