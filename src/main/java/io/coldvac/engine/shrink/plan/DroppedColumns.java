package io.coldvac.engine.shrink.plan;

import io.coldvac.engine.catalog.column.Column;
import io.coldvac.engine.format.Bytes;
import io.coldvac.engine.format.HeapTuple;
import io.coldvac.engine.format.Page;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.IntConsumer;

/** Sets the dropped columns of a tuple to null, as VACUUM FULL does. One instance serves one thread. */
public final class DroppedColumns {
    /** A pointer into the TOAST table has two bytes of header and two sizes before the value's id. */
    private static final int EXTERNAL_VALUE_ID = 10;

    /** Holds the last stripped tuple, at its first byte. */
    public final Page stripped = Page.allocate();

    private final TupleValues tuple;
    private boolean lastWasStripped;
    private boolean droppedToastValue;

    public DroppedColumns(List<Column> columns) {
        this.tuple = new TupleValues(columns);
    }

    /**
     * Returns the length of the tuple in {@link #stripped}, or 0 if it stays as it is. It does if it has nothing to
     * lose, or if a null bitmap would make it larger: then the rows of a page might no longer fit in one.
     */
    public int strip(Page page, int at, int length) {
        boolean hasDropped = tuple.locate(page, at, length);
        int header = Bytes.align(HeapTuple.HEADER_BYTES + Math.ceilDiv(tuple.count(), Byte.SIZE));
        int newLength = header;
        for (int i = 0; hasDropped && i < tuple.count(); i++) {
            if (tuple.isKept(i)) {
                newLength = tuple.place(page, i, newLength) + tuple.length(i);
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
        for (int i = 0; i < tuple.count(); i++) {
            if (tuple.isExternal(page, i) && (tuple.isKept(i) || !lastWasStripped)) {
                values.accept(page.i32(tuple.start(i) + EXTERNAL_VALUE_ID));
            }
        }
    }

    /** Whether any tuple so far has lost a pointer to a TOAST value. */
    boolean droppedToastValue() {
        return droppedToastValue;
    }

    private void form(Page page, int at, int header, int newLength) {
        stripped.bytes().asSlice(0, Bytes.align(newLength)).fill((byte) 0);
        MemorySegment.copy(page.bytes(), at, stripped.bytes(), 0, HeapTuple.HEADER_BYTES);
        int infomask =
                (HeapTuple.infomask(page, at) & ~(HeapTuple.HAS_EXTERNAL | HeapTuple.HAS_OID)) | HeapTuple.HAS_NULL;
        int position = header;
        for (int i = 0; i < tuple.count(); i++) {
            if (tuple.isKept(i)) {
                int bits = HeapTuple.HEADER_BYTES + i / Byte.SIZE;
                stripped.putU8(bits, stripped.u8(bits) | 1 << i % Byte.SIZE);
                position = tuple.place(page, i, position);
                MemorySegment.copy(page.bytes(), tuple.start(i), stripped.bytes(), position, tuple.length(i));
                position += tuple.length(i);
                infomask |= tuple.isExternal(page, i) ? HeapTuple.HAS_EXTERNAL : 0;
            } else {
                droppedToastValue |= tuple.isExternal(page, i);
            }
        }
        HeapTuple.setInfomask(stripped, 0, infomask);
        HeapTuple.setDataOffset(stripped, 0, header);
    }
}
