package io.coldvac.engine.index.gin;

import io.coldvac.engine.catalog.column.Column;
import io.coldvac.engine.catalog.column.KeyOrder;
import io.coldvac.engine.format.Decompression;
import io.coldvac.engine.index.IndexShape;
import io.coldvac.engine.index.support.SortKey;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Spells keys so that their unsigned bytes sort as the entry tree does: by column, then by category, then by value. */
final class SortKeys {
    private static final int HAS_NULLS = 0x8000;
    private static final int INFO = 6;
    private static final int PREFIX_BYTES = 2;

    private final IndexShape shape;

    SortKeys(IndexShape shape) {
        this.shape = shape;
    }

    boolean knowsEveryColumn() {
        return shape.keyOrders().size() == shape.keyColumns().size()
                && Collections.disjoint(shape.keyOrders(), List.of(KeyOrder.UNKNOWN, KeyOrder.DISTINCT_BYTES));
    }

    /** {@code key} holds a tuple's header and key. Null if the value has no known place, or does not fit the columns. */
    byte @Nullable [] of(LongBuffer key) {
        try {
            return spell(key);
        } catch (BufferUnderflowException | IndexOutOfBoundsException | IllegalArgumentException e) {
            return null;
        }
    }

    private byte @Nullable [] spell(LongBuffer key) {
        ByteBuffer tuple = ByteBuffer.allocate(key.limit() * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        tuple.asLongBuffer().put(key.array(), 0, key.limit());
        boolean isNull = (tuple.getShort(INFO) & HAS_NULLS) != 0;
        tuple.position(isNull ? 2 * Long.BYTES : Long.BYTES);
        int number = shape.keyColumns().size() == 1 ? 1 : tuple.getShort();
        if (isNull) {
            return new byte[] {(byte) number, tuple.get()};
        }
        byte[] value = SortKey.of(
                shape.keyOrders().get(number - 1),
                value(tuple, shape.keyColumns().get(number - 1)));
        return value == null
                ? null
                : ByteBuffer.allocate(PREFIX_BYTES + value.length)
                        .put(0, (byte) number)
                        .put(PREFIX_BYTES, value)
                        .array();
    }

    private static byte[] value(ByteBuffer tuple, Column column) {
        boolean varlena = column.length() == Column.VARLENA;
        if (varlena && (tuple.get(tuple.position()) & 1) == 1) {
            return next(tuple, (Byte.toUnsignedInt(tuple.get()) >> 1) - 1);
        }
        tuple.position((tuple.position() + column.alignment() - 1) & -column.alignment());
        if (!varlena) {
            return next(tuple, column.length());
        }
        int header = tuple.getInt();
        int length = (header >>> 2) - Integer.BYTES;
        return (header & 3) == 0
                ? next(tuple, length)
                : Decompression.value(tuple.getInt(), next(tuple, length - Integer.BYTES));
    }

    private static byte[] next(ByteBuffer tuple, int length) {
        Objects.checkFromIndexSize(tuple.position(), length, tuple.limit());
        byte[] bytes = new byte[length];
        tuple.get(bytes);
        return bytes;
    }
}
