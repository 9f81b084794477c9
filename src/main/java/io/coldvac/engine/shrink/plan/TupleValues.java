package io.coldvac.engine.shrink.plan;

import io.coldvac.engine.catalog.column.Column;
import io.coldvac.engine.format.CorruptPageException;
import io.coldvac.engine.format.HeapTuple;
import io.coldvac.engine.format.Page;
import java.util.List;

/** Finds where the values of a heap tuple lie. One instance serves one thread, tuple after tuple. */
final class TupleValues {
    /** A pointer into the TOAST table begins with this byte, and a tag that equals its length. */
    private static final int EXTERNAL = 0x01;

    private static final int EXTERNAL_BYTES = 18;
    private static final int NULL = -1;

    private final Column[] columns;
    private final int[] starts;
    private final int[] lengths;
    private int count;

    TupleValues(List<Column> columns) {
        this.columns = columns.toArray(Column[]::new);
        this.starts = new int[columns.size()];
        this.lengths = new int[columns.size()];
    }

    /** Finds the tuple's values, and returns whether a dropped column has one. */
    boolean locate(Page page, int at, int length) {
        count = HeapTuple.infomask2(page, at) & HeapTuple.ATTRIBUTE_COUNT;
        if (count > columns.length) {
            throw new CorruptPageException("a tuple has more columns than its table");
        }
        boolean hasNulls = (HeapTuple.infomask(page, at) & HeapTuple.HAS_NULL) != 0;
        boolean hasDropped = false;
        int position = at + HeapTuple.dataOffset(page, at);
        for (int i = 0; i < count; i++) {
            if (hasNulls && (page.u8(at + HeapTuple.HEADER_BYTES + i / Byte.SIZE) >> i % Byte.SIZE & 1) == 0) {
                starts[i] = NULL;
                continue;
            }
            Column column = columns[i];
            // Padding is zero, and the header of a varlena that has none never is.
            if (column.length() != Column.VARLENA || page.u8(position) == 0) {
                position = align(position, column);
            }
            starts[i] = position;
            lengths[i] = column.length() > 0 ? column.length() : variableLength(page, position, column);
            position += lengths[i];
            hasDropped |= column.dropped();
        }
        if (position != at + length) {
            throw new CorruptPageException("the columns of the tuple at byte " + at + " do not add up to its length");
        }
        return hasDropped;
    }

    private static int variableLength(Page page, int start, Column column) {
        if (column.length() == Column.C_STRING) {
            int end = start;
            while (page.u8(end) != 0) {
                end++;
            }
            return end + 1 - start;
        }
        int first = page.u8(start);
        int length = (first & 1) == 1 ? first >>> 1 : page.i32(start) >>> 2;
        if (first == EXTERNAL && page.u8(start + 1) == EXTERNAL_BYTES) {
            return EXTERNAL_BYTES;
        }
        if (length == 0 || length > Page.BYTES) {
            throw new CorruptPageException("the value at byte " + start + " has an impossible length");
        }
        return length;
    }

    /** A tuple lacks the columns that were added after it. */
    int count() {
        return count;
    }

    int start(int column) {
        return starts[column];
    }

    int length(int column) {
        return lengths[column];
    }

    boolean isKept(int column) {
        return starts[column] != NULL && !columns[column].dropped();
    }

    boolean isExternal(Page page, int column) {
        return isVarlena(column) && page.u8(starts[column]) == EXTERNAL;
    }

    /** Only for a value in the tuple itself. */
    boolean isCompressed(Page page, int column) {
        return isVarlena(column) && (page.u8(starts[column]) & 3) == 2;
    }

    private boolean isVarlena(int column) {
        return column < count && starts[column] != NULL && columns[column].length() == Column.VARLENA;
    }

    /** Where a value starts in another tuple if the one before it ends at {@code position}. */
    int place(Page page, int column, int position) {
        boolean shortHeader = isVarlena(column) && (page.u8(starts[column]) & 1) == 1;
        return shortHeader ? position : align(position, columns[column]);
    }

    private static int align(int position, Column column) {
        return (position + column.alignment() - 1) & -column.alignment();
    }
}
