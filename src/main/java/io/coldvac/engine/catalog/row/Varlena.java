package io.coldvac.engine.catalog.row;

import io.coldvac.engine.format.CorruptPageException;
import io.coldvac.engine.format.Decompression;
import io.coldvac.engine.name.NameEncoding;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Walks the variable-length columns at the end of a catalog row. A value starts with a header of one byte, unaligned,
 * or of four, aligned; the low bits tell which, and whether the value is compressed or lies in a TOAST table.
 */
public final class Varlena {
    private static final int EXTERNAL = 0x01;
    private static final int EXTERNAL_BYTES = 18;

    /** Dimensions, null bitmap offset, element type, then one length and one lower bound. */
    private static final int ARRAY_HEADER_BYTES = 20;

    private final CatalogRow row;
    private int column;
    private int at;

    /** Starts at the row's first variable-length column, which follows the fixed ones at {@code at}. */
    public Varlena(CatalogRow row, int column, int at) {
        this.row = row;
        this.column = column;
        this.at = at;
    }

    public void skip(int alignment) {
        if (!row.isNull(column++)) {
            align(alignment);
            at += storedBytes();
        }
    }

    /** The next column's content, for types aligned to four bytes. Empty if it is null or in a TOAST table. */
    public byte[] next() {
        return next(Integer.BYTES);
    }

    public byte[] next(int alignment) {
        if (row.isNull(column++)) {
            return new byte[0];
        }
        align(alignment);
        int first = row.u8(at);
        int stored = storedBytes();
        int start = at;
        at += stored;
        if (first == EXTERNAL) {
            return new byte[0];
        }
        if ((first & 1) == 1) {
            return row.bytes(start + 1, stored - 1);
        }
        return (first & 2) == 0
                ? row.bytes(start + 4, stored - 4)
                : Decompression.value(row.i32(start + 4), row.bytes(start + 8, stored - 8));
    }

    /** The elements of a one-dimensional {@code text[]}. */
    public static List<String> texts(byte[] array, NameEncoding encoding) {
        ByteBuffer bytes = ByteBuffer.wrap(array).order(ByteOrder.LITTLE_ENDIAN);
        if (array.length < ARRAY_HEADER_BYTES) {
            return List.of();
        }
        if (bytes.getInt(0) != 1 || bytes.getInt(4) != 0) {
            throw new CorruptPageException("a row's options are not a plain list");
        }
        List<String> texts = new ArrayList<>();
        int at = ARRAY_HEADER_BYTES;
        for (int left = bytes.getInt(12); left > 0; left--) {
            int stored = at <= array.length - 4 ? bytes.getInt(at) >>> 2 : 0;
            if (stored < 4 || stored > array.length - at) {
                throw new CorruptPageException("a row's options run past their end");
            }
            texts.add(encoding.decode(Arrays.copyOfRange(array, at + 4, at + stored)));
            at += (stored + 3) & ~3;
        }
        return texts;
    }

    /** Padding is zero, and a one-byte header never is. */
    private void align(int alignment) {
        if (row.u8(at) == 0) {
            at = (at + alignment - 1) & -alignment;
        }
    }

    private int storedBytes() {
        int first = row.u8(at);
        if (first == EXTERNAL) {
            return EXTERNAL_BYTES;
        }
        return (first & 1) == 1 ? first >>> 1 : row.i32(at) >>> 2;
    }
}
