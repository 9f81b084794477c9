package io.coldvac.engine.inspect;

import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.catalog.column.Column;
import io.coldvac.engine.catalog.column.Column.Storage;
import io.coldvac.engine.format.Bytes;
import io.coldvac.engine.format.HeapTuple;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;

/** The sizes of one row's values, and what the server makes of a row that is too long. For one thread. */
final class RowValues {
    /** A longer row is toasted, by default down to this length. */
    static final int TOAST_THRESHOLD = 2032;

    static final int POINTER_BYTES = 18;
    static final int LONG_HEADER_BYTES = 4;

    /** Columns with the storage {@code main} stay in a row for as long as it fits a page. */
    private static final int LONGEST_ROW = 8160;

    private final List<Column> columns;
    private final boolean hasToast;
    private final long target;

    /** With the header; 0 for null. */
    private final int[] bytes;

    /** Values with a header of one byte, which are not aligned. */
    private final BitSet packed = new BitSet();

    private final BitSet tried = new BitSet();
    private boolean anyCompressed;

    RowValues(Table table, List<Column> columns) {
        this.columns = columns;
        hasToast = table.toastOid() != 0;
        target = table.integerOption("toast_tuple_target", TOAST_THRESHOLD);
        bytes = new int[columns.size()];
    }

    void set(int column, int length, boolean shortHeader, boolean mayCompress) {
        bytes[column] = length;
        packed.set(column, shortHeader);
        tried.set(column, !mayCompress);
    }

    int length() {
        int data = 0;
        boolean hasNull = false;
        for (int i = 0; i < bytes.length; i++) {
            if (bytes[i] == 0) {
                hasNull = true;
            } else {
                data = (packed.get(i) ? data : align(data, columns.get(i))) + bytes[i];
            }
        }
        return Bytes.align(HeapTuple.HEADER_BYTES + (hasNull ? Math.ceilDiv(bytes.length, 8) : 0)) + data;
    }

    static int align(int offset, Column column) {
        return (offset + column.alignment() - 1) & -column.alignment();
    }

    /**
     * Takes the server's four steps, each with the largest value first and only until the row is short enough.
     *
     * @param compressed gives a column's length once compressed, or 0 if that gains too little
     * @param moved is told the stored size of each value that goes to the TOAST table
     * @return whether a value was compressed
     */
    boolean toast(IntUnaryOperator compressed, IntConsumer moved) {
        anyCompressed = false;
        IntPredicate main = i -> columns.get(i).storage() == Storage.MAIN;
        IntPredicate movable = main.negate().and(i -> columns.get(i).storage() != Storage.PLAIN);
        shorten(target, movable.and(i -> !tried.get(i)), i -> {
            compress(i, compressed);
            if (hasToast && bytes[i] > target - Bytes.align(HeapTuple.HEADER_BYTES)) {
                move(i, moved);
            }
        });
        shorten(target, movable.and(_ -> hasToast), i -> move(i, moved));
        shorten(target, main.and(i -> !tried.get(i)), i -> compress(i, compressed));
        shorten(LONGEST_ROW, main.and(_ -> hasToast), i -> move(i, moved));
        return anyCompressed;
    }

    private void shorten(long goal, IntPredicate eligible, IntConsumer step) {
        while (length() > goal) {
            int largest = -1;
            int most = Bytes.align(POINTER_BYTES);
            for (int i = 0; i < bytes.length; i++) {
                if (bytes[i] > most && columns.get(i).length() == Column.VARLENA && eligible.test(i)) {
                    largest = i;
                    most = bytes[i];
                }
            }
            if (largest < 0) {
                return;
            }
            step.accept(largest);
        }
    }

    private void compress(int column, IntUnaryOperator compressed) {
        tried.set(column);
        int length = columns.get(column).storage() == Storage.EXTERNAL ? 0 : compressed.applyAsInt(column);
        if (length > 0 && length < bytes[column]) {
            set(column, length, false, false);
            anyCompressed = true;
        }
    }

    private void move(int column, IntConsumer moved) {
        moved.accept(bytes[column] - (packed.get(column) ? 1 : LONG_HEADER_BYTES));
        set(column, POINTER_BYTES, true, false);
    }
}
