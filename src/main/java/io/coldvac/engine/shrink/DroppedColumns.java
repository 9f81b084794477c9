package io.coldvac.engine.shrink;

import io.coldvac.engine.catalog.Column;
import io.coldvac.engine.format.Bytes;
import io.coldvac.engine.format.CorruptPageException;
import io.coldvac.engine.format.HeapTuple;
import io.coldvac.engine.format.Page;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.IntConsumer;

/** Sets the dropped columns of a tuple to null, as VACUUM FULL does. One instance serves one thread. */
final class DroppedColumns {
    /** A pointer into the TOAST table: this first byte, a tag that equals its length, two sizes, the value's id, the table. */
    private static final int EXTERNAL = 0x01;

    private static final int EXTERNAL_BYTES = 18;
    private static final int EXTERNAL_VALUE_ID = 10;
    private static final int NULL = -1;

    /** Holds the last stripped tuple, at its first byte. */
    final Page stripped = Page.allocate();

    private final Column[] columns;
    private final int[] starts;
    private final int[] lengths;
    private int count;
    private boolean lastWasStripped;
    private boolean droppedToastValue;

    DroppedColumns(List<Column> columns) {
        this.columns = columns.toArray(Column[]::new);
        this.starts = new int[columns.size()];
        this.lengths = new int[columns.size()];
    }

    /**
     * Returns the length of the tuple in {@link #stripped}, or 0 if it stays as it is. It does if it has nothing to
     * lose, or if a null bitmap would make it larger: then the rows of a page might no longer fit in one.
     */
    int strip(Page page, int at, int length) {
        boolean hasDropped = locate(page, at, length);
        int header = Bytes.align(HeapTuple.HEADER_BYTES + Math.ceilDiv(count, Byte.SIZE));
        int newLength = header;
        for (int i = 0; hasDropped && i < count; i++) {
            if (isKept(i)) {
                newLength = place(page, i, newLength) + lengths[i];
            }
        }
        lastWasStripped = hasDropped && newLength <= Bytes.align(length);
        if (!lastWasStripped) {
            return 0;
        }
        form(page, at, header, newLength);
        return newLength;
    }

    /** Gives the ids of the TOAST values that the last tuple still refers to. */
    void forEachToastValue(Page page, IntConsumer values) {
        for (int i = 0; i < count; i++) {
            if (isExternal(page, i) && (isKept(i) || !lastWasStripped)) {
                values.accept(page.i32(starts[i] + EXTERNAL_VALUE_ID));
            }
        }
    }

    /** Whether any tuple so far has lost a pointer to a TOAST value. */
    boolean droppedToastValue() {
        return droppedToastValue;
    }

    /** Finds the tuple's values, and returns whether a dropped column has one. */
    private boolean locate(Page page, int at, int length) {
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

    private void form(Page page, int at, int header, int newLength) {
        stripped.bytes().asSlice(0, Bytes.align(newLength)).fill((byte) 0);
        MemorySegment.copy(page.bytes(), at, stripped.bytes(), 0, HeapTuple.HEADER_BYTES);
        int infomask =
                (HeapTuple.infomask(page, at) & ~(HeapTuple.HAS_EXTERNAL | HeapTuple.HAS_OID)) | HeapTuple.HAS_NULL;
        int position = header;
        for (int i = 0; i < count; i++) {
            if (isKept(i)) {
                int bits = HeapTuple.HEADER_BYTES + i / Byte.SIZE;
                stripped.putU8(bits, stripped.u8(bits) | 1 << i % Byte.SIZE);
                position = place(page, i, position);
                MemorySegment.copy(page.bytes(), starts[i], stripped.bytes(), position, lengths[i]);
                position += lengths[i];
                infomask |= isExternal(page, i) ? HeapTuple.HAS_EXTERNAL : 0;
            } else {
                droppedToastValue |= isExternal(page, i);
            }
        }
        HeapTuple.setInfomask(stripped, 0, infomask);
        HeapTuple.setDataOffset(stripped, 0, header);
    }

    private boolean isKept(int column) {
        return starts[column] != NULL && !columns[column].dropped();
    }

    private boolean isExternal(Page page, int column) {
        return starts[column] != NULL
                && columns[column].length() == Column.VARLENA
                && page.u8(starts[column]) == EXTERNAL;
    }

    /** Where a value starts if the one before it ends at {@code position}. */
    private int place(Page page, int column, int position) {
        boolean shortHeader = columns[column].length() == Column.VARLENA && (page.u8(starts[column]) & 1) == 1;
        return shortHeader ? position : align(position, columns[column]);
    }

    private static int align(int position, Column column) {
        return (position + column.alignment() - 1) & -column.alignment();
    }
}
