package io.coldvac.engine.format;

/** Arithmetic on the circle of 32-bit transaction ids and multixact ids. */
public final class Xids {
    public static final int INVALID = 0;
    public static final int FIRST_NORMAL = 3;

    private Xids() {}

    public static boolean isNormal(int xid) {
        return Integer.compareUnsigned(xid, FIRST_NORMAL) >= 0;
    }

    /** Whether {@code a} is older than {@code b}. The special ids 0 to 2 are older than all others. */
    public static boolean precedes(int a, int b) {
        return (isNormal(a) && isNormal(b)) ? a - b < 0 : Integer.compareUnsigned(a, b) < 0;
    }

    public static int older(int a, int b) {
        return precedes(a, b) ? a : b;
    }

    /** The normal id {@code count} before {@code xid}, stepping over the special ones. */
    public static int minus(int xid, int count) {
        int result = xid - count;
        return isNormal(result) ? result : -1;
    }

    /** Adds the epoch to a normal id that is not in the future. */
    public static long widen(int xid, long nextFullXid) {
        return nextFullXid - Integer.toUnsignedLong((int) nextFullXid - xid);
    }

    /** As SQL's {@code age} and {@code mxid_age}. */
    public static int age(int id, int next) {
        return next - id;
    }

    public static boolean multiXactPrecedes(int a, int b) {
        return a - b < 0;
    }

    public static String toString(int id) {
        return Integer.toUnsignedString(id);
    }
}
