package io.coldvac.engine.index.support;

import io.coldvac.engine.format.Page;
import org.jspecify.annotations.Nullable;

/** A key of a spatial index. A range is a box of height one, and a point one without extent. */
public record Box(double left, double bottom, double right, double top) {
    private static final int INT4RANGE = 3904;
    private static final int TSRANGE = 3908;
    private static final int TSTZRANGE = 3910;
    private static final int DATERANGE = 3912;
    private static final int INT8RANGE = 3926;

    /** A one-byte header and the type's OID. The flags follow the bounds. */
    private static final int BOUNDS = 5;

    /** Reads a {@code point} from the bytes up to {@code end}. Null if it is not there, or not finite. */
    public static @Nullable Box ofPoint(Page page, int at, int end) {
        return end - at < 2 * Double.BYTES ? null : ofCorners(page, at, at);
    }

    /** The same for a {@code box}, whose upper corner comes first. */
    public static @Nullable Box ofBox(Page page, int at, int end) {
        return end - at < 4 * Double.BYTES ? null : ofCorners(page, at + 2 * Double.BYTES, at);
    }

    /** The same for a range of integers, dates or timestamps that has both its bounds. */
    public static @Nullable Box ofRange(Page page, int at, int end) {
        int length = end - at > BOUNDS && (page.u8(at) & 1) != 0 ? page.u8(at) >> 1 : 0;
        if (length == 0 || length > end - at) {
            return null;
        }
        int bounds = at + BOUNDS;
        int boundBytes = (length - BOUNDS - 1) / 2;
        return switch (page.i32(at + 1)) {
            case INT4RANGE, DATERANGE ->
                boundBytes == Integer.BYTES ? new Box(page.i32(bounds), 0, page.i32(bounds + boundBytes), 1) : null;
            case INT8RANGE, TSRANGE, TSTZRANGE ->
                boundBytes == Long.BYTES
                        ? new Box((double) page.i64(bounds), 0, (double) page.i64(bounds + boundBytes), 1)
                        : null;
            default -> null;
        };
    }

    private static @Nullable Box ofCorners(Page page, int low, int high) {
        Box box = new Box(real(page, low), real(page, low + 8), real(page, high), real(page, high + 8));
        return Double.isFinite(box.area()) ? box : null;
    }

    private static double real(Page page, int at) {
        return Double.longBitsToDouble(page.i64(at));
    }

    /** Axis 0 is x. */
    public double low(int axis) {
        return axis == 0 ? left : bottom;
    }

    public double high(int axis) {
        return axis == 0 ? right : top;
    }

    public Box union(Box other) {
        return new Box(
                Math.min(left, other.left),
                Math.min(bottom, other.bottom),
                Math.max(right, other.right),
                Math.max(top, other.top));
    }

    /** By how much its area would grow if it took in the other. */
    public double growth(Box other) {
        double width = Math.max(right, other.right) - Math.min(left, other.left);
        return width * (Math.max(top, other.top) - Math.min(bottom, other.bottom)) - area();
    }

    private double area() {
        return (right - left) * (top - bottom);
    }
}
