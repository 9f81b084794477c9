package io.coldvac.engine.format;

import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/** The layouts of PostgreSQL's integers on the little-endian machines whose clusters coldvac accepts. */
public final class Bytes {
    public static final ValueLayout.OfShort I16 = ValueLayout.JAVA_SHORT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    public static final ValueLayout.OfInt I32 = ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    public static final ValueLayout.OfLong I64 = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

    private Bytes() {}

    /** Rounds up to a multiple of 8, PostgreSQL's MAXALIGN. */
    public static int align(int length) {
        return (length + 7) & ~7;
    }
}
