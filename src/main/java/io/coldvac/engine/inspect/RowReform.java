package io.coldvac.engine.inspect;

import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.catalog.column.Column;
import io.coldvac.engine.format.CorruptPageException;
import io.coldvac.engine.format.HeapTuple;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.Pglz;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.IntUnaryOperator;

/**
 * Measures a row as VACUUM FULL forms it anew: without its dropped columns, with those added since it was written, and
 * toasted by the table's present settings. For one thread.
 */
final class RowReform {
    private static final int EXTERNAL = 0x01;
    private static final int COMPRESSED = 0x02;
    private static final int POINTER_RAW_SIZE = 2;
    private static final int POINTER_STORED_SIZE = 6;
    private static final int SIZE_MASK = 0x3FFFFFFF;

    /** The rows that compression has made shorter, at their old lengths. */
    final PageFiller compressedRows = new PageFiller(100);

    private final List<Column> columns;
    private final boolean hasDropped;
    private final RowValues values;
    private final Pglz pglz = new Pglz();

    /** Where the row's values begin on its page. */
    private final int[] starts;

    /** Without columns, rows stay as they are. */
    RowReform(Table table, List<Column> columns) {
        this.columns = columns;
        hasDropped = columns.stream().anyMatch(Column::dropped);
        values = new RowValues(table, columns);
        starts = new int[columns.size()];
    }

    /** Returns the new length, and tells {@code toasted} the stored size of each value that goes to the TOAST table. */
    int length(Page page, int at, int length, IntConsumer toasted) {
        int stored = HeapTuple.infomask2(page, at) & HeapTuple.ATTRIBUTE_COUNT;
        int infomask = HeapTuple.infomask(page, at);
        boolean isLong = length > RowValues.TOAST_THRESHOLD || (infomask & HeapTuple.HAS_EXTERNAL) != 0;
        if (stored > columns.size() || (stored == columns.size() && !hasDropped && !isLong)) {
            return length;
        }
        int from = HeapTuple.dataOffset(page, at);
        boolean fetched = false;
        for (int i = 0; i < columns.size(); i++) {
            Column column = columns.get(i);
            values.set(i, 0, false, false);
            if (i >= stored && !column.dropped()) {
                int bytes = column.missingBytes();
                values.set(i, bytes, column.length() < 0 && bytes <= Byte.MAX_VALUE, true);
            } else if (i < stored && ((infomask & HeapTuple.HAS_NULL) == 0 || isPresent(page, at, i))) {
                // Padding is zero, and a one-byte header, which needs none, is odd.
                boolean aligned = column.length() > 0 || (page.u8(at + from) & 1) == 0;
                from = aligned ? RowValues.align(from, column) : from;
                starts[i] = at + from;
                int bytes = column.length() > 0 ? column.length() : varlenaBytes(page, starts[i]);
                if (bytes < 1 || bytes > length - from) {
                    throw new CorruptPageException("a row of " + length + " bytes is too short for its columns");
                }
                from += bytes;
                if (column.dropped()) {
                    continue;
                }
                if (!aligned && page.u8(starts[i]) == EXTERNAL) {
                    fetch(page, i);
                    fetched = true;
                } else {
                    values.set(i, bytes, !aligned, !aligned || (page.u8(starts[i]) & COMPRESSED) == 0);
                }
            }
        }
        IntUnaryOperator compressed =
                i -> i < stored ? compressed(page, starts[i]) : columns.get(i).missingCompressedBytes();
        if ((fetched || values.length() > RowValues.TOAST_THRESHOLD)
                && values.toast(compressed, toasted)
                && values.length() < length) {
            compressedRows.addRow(length);
        }
        return values.length();
    }

    /** A rewrite brings each toasted value back into its row first. Its bytes are not at hand, so it is not compressed. */
    private void fetch(Page page, int column) {
        int bytes = columns.get(column).storage() == Column.Storage.PLAIN
                ? page.i32(starts[column] + POINTER_RAW_SIZE) & SIZE_MASK
                : (page.i32(starts[column] + POINTER_STORED_SIZE) & SIZE_MASK) + RowValues.LONG_HEADER_BYTES;
        values.set(column, bytes, false, false);
    }

    private int compressed(Page page, int start) {
        int header = (page.u8(start) & 1) == 1 ? 1 : RowValues.LONG_HEADER_BYTES;
        return pglz.valueBytes(page.bytes()
                .asSlice(start + header, varlenaBytes(page, start) - header)
                .toArray(ValueLayout.JAVA_BYTE));
    }

    private static boolean isPresent(Page page, int at, int column) {
        return (page.u8(at + HeapTuple.HEADER_BYTES + column / 8) >> column % 8 & 1) != 0;
    }

    private static int varlenaBytes(Page page, int at) {
        int first = page.u8(at);
        if (first == EXTERNAL) {
            return RowValues.POINTER_BYTES;
        }
        return (first & 1) == 1 ? first >>> 1 : page.i32(at) >>> 2;
    }
}
