package io.coldvac.engine.format;

/** Positions in the WAL, which are unsigned 64-bit numbers. */
public final class Lsns {
    private Lsns() {}

    /** As PostgreSQL prints it. */
    public static String format(long lsn) {
        return "%X/%X".formatted(lsn >>> Integer.SIZE, (int) lsn);
    }
}
