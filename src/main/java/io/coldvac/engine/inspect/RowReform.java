package io.coldvac.engine.inspect;

import io.coldvac.engine.catalog.column.Column;
import io.coldvac.engine.format.Bytes;
import io.coldvac.engine.format.CorruptPageException;
import io.coldvac.engine.format.HeapTuple;
import io.coldvac.engine.format.Page;
import java.util.List;
import java.util.function.IntConsumer;

/**
 * Measures a row as VACUUM FULL forms it anew: without its dropped columns, and with those added since it was written.
 */
final class RowReform {
    private static final int HAS_EXTERNAL = 0x0004;
    private static final int EXTERNAL = 0x01;
    private static final int POINTER_BYTES = 18;
    private static final int POINTER_STORED_SIZE = 6;
    private static final int SIZE_MASK = 0x3FFFFFFF;

    private final List<Column> columns;
    private final boolean hasDropped;

    /** Without columns, rows stay as they are. */
    RowReform(List<Column> columns) {
        this.columns = columns;
        this.hasDropped = columns.stream().anyMatch(Column::dropped);
    }

    /** Returns the new length, and tells {@code toasted} the stored size of each value that stays in the TOAST table. */
    int length(Page page, int at, int length, IntConsumer toasted) {
        int stored = HeapTuple.infomask2(page, at) & HeapTuple.ATTRIBUTE_COUNT;
        int infomask = HeapTuple.infomask(page, at);
        if (stored > columns.size() || (stored == columns.size() && !hasDropped && (infomask & HAS_EXTERNAL) == 0)) {
            return length;
        }
        int from = HeapTuple.dataOffset(page, at);
        int to = 0;
        boolean hasNull = false;
        for (int i = 0; i < columns.size(); i++) {
            Column column = columns.get(i);
            int bytes = 0;
            boolean aligned = column.length() > 0;
            if (i >= stored) {
                bytes = column.missingBytes();
                aligned |= bytes > Byte.MAX_VALUE;
            } else if ((infomask & HeapTuple.HAS_NULL) == 0 || isPresent(page, at, i)) {
                // Padding is zero, and a one-byte header, which needs none, is odd.
                aligned = aligned || (page.u8(at + from) & 1) == 0;
                from = aligned ? align(from, column) : from;
                bytes = column.length() > 0 ? column.length() : varlenaBytes(page, at + from);
                if (bytes < 1 || bytes > length - from) {
                    throw new CorruptPageException("a row of " + length + " bytes is too short for its columns");
                }
                if (!aligned && !column.dropped() && page.u8(at + from) == EXTERNAL) {
                    toasted.accept(page.i32(at + from + POINTER_STORED_SIZE) & SIZE_MASK);
                }
                from += bytes;
            }
            if (bytes == 0 || column.dropped()) {
                hasNull = true;
            } else {
                to = (aligned ? align(to, column) : to) + bytes;
            }
        }
        return Bytes.align(HeapTuple.HEADER_BYTES + (hasNull ? Math.ceilDiv(columns.size(), 8) : 0)) + to;
    }

    private static boolean isPresent(Page page, int at, int column) {
        return (page.u8(at + HeapTuple.HEADER_BYTES + column / 8) >> column % 8 & 1) != 0;
    }

    private static int varlenaBytes(Page page, int at) {
        int first = page.u8(at);
        if (first == EXTERNAL) {
            return POINTER_BYTES;
        }
        return (first & 1) == 1 ? first >>> 1 : page.i32(at) >>> 2;
    }

    private static int align(int offset, Column column) {
        return (offset + column.alignment() - 1) & -column.alignment();
    }
}
