package io.coldvac.engine.index.support;

import io.coldvac.engine.catalog.column.KeyOrder;
import java.math.BigInteger;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Spells values so that their unsigned bytes sort as the values do, and are equal just where those are. */
public final class SortKey {
    private static final BigInteger MICROSECONDS_PER_DAY = BigInteger.valueOf(86_400_000_000L);

    /** The first two bytes of a numeric say which of its forms it has. */
    private static final int FORM = 0xC000;

    private static final int SPECIAL = 0xC000;
    private static final int SHORT = 0x8000;
    private static final int LONG_NEGATIVE = 0x4000;
    private static final int SHORT_NEGATIVE = 0x2000;
    private static final int INFINITY = 0xD000;
    private static final int MINUS_INFINITY = 0xF000;

    /** The kinds of numeric, in their order. */
    private static final byte LOWEST = 0;

    private static final byte NEGATIVE = 1;
    private static final byte ZERO = 2;
    private static final byte POSITIVE = 3;
    private static final byte HIGHEST = 4;
    private static final byte NOT_A_NUMBER = 5;

    private SortKey() {}

    /** {@code value} is without a varlena's header, and not compressed. Null if it has no known place. */
    public static byte @Nullable [] of(KeyOrder order, byte[] value) {
        ByteBuffer stored = ByteBuffer.wrap(value).order(ByteOrder.LITTLE_ENDIAN);
        try {
            return switch (order) {
                case UNKNOWN, DISTINCT_BYTES -> null;
                case BYTES -> value;
                case ASCII -> IntStream.range(0, value.length).allMatch(i -> value[i] >= 0) ? value : null;
                case UNSIGNED -> reversed(value);
                case INTEGER -> signed(reversed(value));
                case FLOAT -> floating(value.length == Float.BYTES ? stored.getFloat() : stored.getDouble());
                case NUMERIC -> numeric(stored);
                case INTERVAL -> interval(stored.getLong(), stored.getInt(), stored.getInt());
            };
        } catch (BufferUnderflowException tooShort) {
            return null;
        }
    }

    private static byte[] reversed(byte[] value) {
        byte[] reversed = new byte[value.length];
        for (int i = 0; i < value.length; i++) {
            reversed[i] = value[value.length - 1 - i];
        }
        return reversed;
    }

    private static byte[] signed(byte[] bigEndian) {
        bigEndian[0] ^= Byte.MIN_VALUE;
        return bigEndian;
    }

    /** Both zeros are equal. So are all NaNs, which come last. */
    private static byte[] floating(double value) {
        long bits = Double.doubleToLongBits(value + 0.0);
        return ByteBuffer.allocate(Long.BYTES)
                .putLong(bits < 0 ? ~bits : bits ^ Long.MIN_VALUE)
                .array();
    }

    /** A month counts as 30 days, and a day as 24 hours. */
    private static byte[] interval(long microseconds, int days, int months) {
        BigInteger span = BigInteger.valueOf(30L * months + days)
                .multiply(MICROSECONDS_PER_DAY)
                .add(BigInteger.valueOf(microseconds));
        return signed(ByteBuffer.allocate(2 * Long.BYTES)
                .putLong(span.shiftRight(Long.SIZE).longValue())
                .putLong(span.longValue())
                .array());
    }

    /** A numeric has a weight and digits to the base 10,000, with no zeros at either end. Its scale does not count. */
    private static byte[] numeric(ByteBuffer stored) {
        int header = stored.getChar();
        if ((header & FORM) == SPECIAL) {
            return new byte[] {header == MINUS_INFINITY ? LOWEST : header == INFINITY ? HIGHEST : NOT_A_NUMBER};
        }
        boolean isShort = (header & FORM) == SHORT;
        int weight = isShort ? header << 25 >> 25 : stored.getShort();
        if (!stored.hasRemaining()) {
            return new byte[] {ZERO};
        }
        boolean negative = (header & (isShort ? SHORT_NEGATIVE : LONG_NEGATIVE)) != 0;
        int flip = negative ? -1 : 0;
        ByteBuffer key = ByteBuffer.allocate(1 + 2 * Short.BYTES + stored.remaining());
        key.put(negative ? NEGATIVE : POSITIVE).putShort((short) (weight ^ Short.MIN_VALUE ^ flip));
        while (stored.hasRemaining()) {
            key.putShort((short) ((stored.getShort() + 1) ^ flip));
        }
        // An end that is lower than any digit, so that of two negative numbers the longer comes first.
        return key.putShort((short) flip).array();
    }
}
