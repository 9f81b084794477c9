package io.coldvac.engine.index.btree;

import io.coldvac.engine.catalog.column.Column;
import io.coldvac.engine.catalog.column.KeyOrder;
import io.coldvac.engine.format.Bytes;
import io.coldvac.engine.format.Tid;
import io.coldvac.engine.index.IndexShape;
import io.coldvac.engine.index.support.IndexTuple;
import io.coldvac.engine.index.support.SortKey;
import java.util.Arrays;
import java.util.List;

/**
 * Makes the pivots between new leaves without the operator classes. A pivot is the first entry on the right, cut after
 * the first column that is proved different from the last entry on the left. If none does, it keeps all key
 * columns and takes the TID just before its own, which parts the two entries whether their keys are equal or not.
 *
 * <p>Where the values prove nothing, an old high key may: the entries on its two sides differ within the columns that
 * the server left it. That number of columns is called their <i>parting</i>.
 */
final class Pivots {
    static final long MINUS_INFINITY = header(0, 0, IndexTuple.HEADER_BYTES);

    static final int NO_PARTING = Integer.MAX_VALUE;

    private static final int HAS_HEAP_TID = 0x1000;

    private final BtreeMeta meta;
    private final List<Column> columns;
    private final List<KeyOrder> orders;
    private final KeyCursor left = new KeyCursor();
    private final KeyCursor right = new KeyCursor();

    Pivots(BtreeMeta meta, IndexShape shape) {
        this.meta = meta;
        this.columns = shape.keyColumns();
        this.orders = shape.keyOrders();
    }

    /** Whether pivots keep columns that the server would cut, because nothing is known of one before them. */
    boolean areLong() {
        return meta.ordersByTid()
                && !meta.allEqualImage()
                && orders.stream().limit(columns.size() - 1L).anyMatch(KeyOrder.UNKNOWN::equals);
    }

    /** What the header of an old leaf's high key proves. That of a half-dead leaf has no columns. */
    int partingAt(long highKey) {
        int kept = IndexTuple.offset(highKey);
        boolean isCut = (IndexTuple.info(highKey) & IndexTuple.METHOD_FLAG) != 0 && kept > 0 && kept < columns.size();
        return isCut ? kept : NO_PARTING;
    }

    /** The last entry on the left is at {@code lastLeft} in {@code words}. */
    long[] between(long[] words, int lastLeft, long[] firstRight, int parting) {
        left.start(words, lastLeft);
        right.start(firstRight, 0);
        int kept = 0;
        boolean differ = false;
        while (kept < columns.size() && !differ) {
            Column column = columns.get(kept++);
            left.next(column);
            right.next(column);
            KeyOrder order = kept <= orders.size() ? orders.get(kept - 1) : KeyOrder.UNKNOWN;
            differ = meta.ordersByTid() && (kept == parting || differ(column, order));
        }
        boolean withTid = meta.ordersByTid() && !differ;
        int keyWords = Bytes.align(right.end()) >> 3;
        long[] pivot = Arrays.copyOf(firstRight, keyWords + (withTid ? 1 : 0));
        pivot[keyWords - 1] &= -1L >>> (-8 * right.end());
        pivot[0] = header(firstRight[0], kept | (withTid ? HAS_HEAP_TID : 0), pivot.length << 3);
        if (withTid) {
            pivot[keyWords] = IndexTuple.stored(BtreeLeaf.firstTid(firstRight) - 1) << 16;
        }
        return pivot;
    }

    private boolean differ(Column column, KeyOrder order) {
        if (left.isNull() || right.isNull()) {
            return left.isNull() != right.isNull();
        }
        return switch (order) {
            case UNKNOWN -> meta.allEqualImage() && !mayBeInterval(column) && imagesDiffer();
            case DISTINCT_BYTES, ASCII -> imagesDiffer();
            default -> {
                byte[] one = SortKey.of(order, left.value());
                byte[] other = SortKey.of(order, right.value());
                yield one != null && other != null && !Arrays.equals(one, other);
            }
        };
    }

    /** The type may be bpchar, for which trailing blanks do not count. */
    private boolean imagesDiffer() {
        byte[] one = left.value();
        byte[] other = right.value();
        return !Arrays.equals(one, 0, withoutBlanks(one), other, 0, withoutBlanks(other));
    }

    private static int withoutBlanks(byte[] value) {
        int length = value.length;
        while (length > 0 && value[length - 1] == ' ') {
            length--;
        }
        return length;
    }

    /** Indexes built before November 2023 claim that equal intervals have equal bytes, but 24 hours equal one day. */
    private static boolean mayBeInterval(Column column) {
        return column.length() == 16 && column.alignment() == 8;
    }

    private static long header(long entry, int columnsAndFlags, int bytes) {
        return IndexTuple.flaggedHeader(entry, Tid.of(0, columnsAndFlags), bytes);
    }
}
