package io.coldvac.engine.index.gin;

import io.coldvac.engine.catalog.Column;
import io.coldvac.engine.catalog.KeyOrder;
import io.coldvac.engine.index.IndexShape;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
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
                && !shape.keyOrders().contains(KeyOrder.UNKNOWN);
    }

    /** {@code key} holds a tuple's header and key. Null if the value is compressed, or does not fit the columns. */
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
        Column column = shape.keyColumns().get(number - 1);
        int length = seekValue(tuple, column);
        if (length < 0) {
            return null;
        }
        byte[] spelled = new byte[PREFIX_BYTES + length];
        spelled[0] = (byte) number;
        if (shape.keyOrders().get(number - 1) == KeyOrder.BYTES) {
            tuple.get(spelled, PREFIX_BYTES, length);
        } else {
            for (int at = spelled.length - 1; at >= PREFIX_BYTES; at--) {
                spelled[at] = tuple.get();
            }
            spelled[PREFIX_BYTES] ^= Byte.MIN_VALUE;
        }
        return spelled;
    }

    /** Moves to the value's first byte and returns its length, or -1 if its bytes are not there as they are. */
    private static int seekValue(ByteBuffer tuple, Column column) {
        boolean varlena = column.length() == Column.VARLENA;
        if (varlena && (tuple.get(tuple.position()) & 1) == 1) {
            return (Byte.toUnsignedInt(tuple.get()) >> 1) - 1;
        }
        tuple.position((tuple.position() + column.alignment() - 1) & -column.alignment());
        if (!varlena) {
            return column.length();
        }
        int header = tuple.getInt();
        int length = (header >>> 2) - Integer.BYTES;
        return (header & 3) == 0 && length <= tuple.remaining() ? length : -1;
    }
}
