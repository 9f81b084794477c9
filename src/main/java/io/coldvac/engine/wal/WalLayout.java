package io.coldvac.engine.wal;

import io.coldvac.engine.format.Bytes;
import io.coldvac.engine.format.ControlFile;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.HexFormat;

/**
 * Where each byte of one cluster's WAL lies, and the headers that interrupt the records at every page.
 *
 * <pre>
 * 0 magic | 2 flags | 4 timeline | 8 address | 16 bytes left of a continued record
 * first page of a segment only: 24 system identifier | 32 segment size | 36 page size
 * </pre>
 */
final class WalLayout {
    static final int PAGE_BYTES = 8192;

    private static final int SHORT_HEADER_BYTES = 24;
    private static final int LONG_HEADER_BYTES = 40;
    private static final int FLAGS = 2;
    private static final int TIMELINE = 4;
    private static final int ADDRESS = 8;
    private static final int REMAINING = 16;
    private static final int SYSTEM_IDENTIFIER = 24;
    private static final int SEGMENT_SIZE = 32;
    private static final int PAGE_SIZE = 36;
    private static final int CONTINUES_RECORD = 0x0001;
    private static final int LONG_HEADER = 0x0002;
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private final Path directory;
    private final ControlFile control;
    private final int segmentBytes;

    WalLayout(Path directory, ControlFile control) {
        this.directory = directory;
        this.control = control;
        this.segmentBytes = control.walSegmentBytes();
    }

    static int offsetInPage(long lsn) {
        return (int) lsn & (PAGE_BYTES - 1);
    }

    static long pageStart(long lsn) {
        return lsn - offsetInPage(lsn);
    }

    static long pageCeiling(long lsn) {
        return pageStart(lsn + PAGE_BYTES - 1);
    }

    Path directory() {
        return directory;
    }

    Path archiveStatus() {
        return directory.resolve("archive_status");
    }

    /** Whether a standby or an archive can follow this WAL, which {@code wal_level = minimal} rules out. */
    boolean canBeShipped() {
        return canBeShipped(control);
    }

    static boolean canBeShipped(ControlFile control) {
        return control.walLevel() > 0;
    }

    /** The room that records of this many bytes take, on average. */
    static long withPageHeaders(long recordBytes) {
        return Math.ceilDiv(recordBytes * PAGE_BYTES, PAGE_BYTES - SHORT_HEADER_BYTES);
    }

    int segmentBytes() {
        return segmentBytes;
    }

    int offsetInSegment(long lsn) {
        return (int) lsn & (segmentBytes - 1);
    }

    long segmentStart(long lsn) {
        return lsn - offsetInSegment(lsn);
    }

    /** The name of the segment that holds {@code lsn}. On one timeline, names sort as LSNs do. */
    String segmentName(long lsn) {
        return HEX.toHexDigits(control.timeline())
                + HEX.toHexDigits((int) (lsn >>> 32))
                + HEX.toHexDigits(Integer.divideUnsigned((int) lsn, segmentBytes));
    }

    Path segmentPath(long lsn) {
        return directory.resolve(segmentName(lsn));
    }

    /** Whether a file name is that of a segment of our timeline after the one that holds {@code lsn}. */
    boolean isSegmentAfter(String name, long lsn) {
        String own = segmentName(lsn);
        return name.length() == own.length()
                && name.regionMatches(0, own, 0, 8)
                && name.chars().allMatch(HexFormat::isHexDigit)
                && name.compareTo(own) > 0;
    }

    /** The first LSN of the segment of this name. */
    long startOf(String name) {
        return HexFormat.fromHexDigitsToLong(name, 8, 16) << 32
                | HexFormat.fromHexDigitsToLong(name, 16, 24) * segmentBytes;
    }

    int headerBytes(long pageLsn) {
        return offsetInSegment(pageLsn) == 0 ? LONG_HEADER_BYTES : SHORT_HEADER_BYTES;
    }

    /** Where the record starts that follows one ending at {@code end}. */
    long recordStart(long end) {
        return offsetInPage(end) == 0 ? end + headerBytes(end) : end;
    }

    /** The aligned end of a record of {@code length} bytes. */
    long recordEnd(long start, int length) {
        long at = start;
        for (int left = Bytes.align(length); left > 0; ) {
            at = recordStart(at);
            int piece = Math.min(left, PAGE_BYTES - offsetInPage(at));
            at += piece;
            left -= piece;
        }
        return at;
    }

    /** Writes the header of the page at {@code pageLsn}, on which a record goes on for {@code remaining} bytes. */
    void writeHeader(MemorySegment buffer, int at, long pageLsn, int remaining) {
        buffer.set(Bytes.I16, at, (short) control.version().walMagic());
        buffer.set(Bytes.I16, at + FLAGS, (short) flags(pageLsn, remaining));
        buffer.set(Bytes.I32, at + TIMELINE, control.timeline());
        buffer.set(Bytes.I64, at + ADDRESS, pageLsn);
        buffer.set(Bytes.I64, at + REMAINING, remaining);
        if (offsetInSegment(pageLsn) == 0) {
            buffer.set(Bytes.I64, at + SYSTEM_IDENTIFIER, control.systemIdentifier());
            buffer.set(Bytes.I32, at + SEGMENT_SIZE, segmentBytes);
            buffer.set(Bytes.I32, at + PAGE_SIZE, PAGE_BYTES);
        }
    }

    /**
     * Whether a page was written for this place. A recycled segment keeps the addresses of its former life. The
     * timeline is not compared: the first segment of a timeline begins with pages of the one before.
     */
    boolean isPageOf(MemorySegment buffer, int at, long pageLsn) {
        return buffer.get(Bytes.I16, at) == (short) control.version().walMagic()
                && buffer.get(Bytes.I64, at + ADDRESS) == pageLsn
                && (offsetInSegment(pageLsn) != 0
                        || buffer.get(Bytes.I64, at + SYSTEM_IDENTIFIER) == control.systemIdentifier());
    }

    /** After a promotion, a recycled segment of the timeline before may come to lie at its own old addresses. */
    boolean isOfThisTimeline(MemorySegment buffer, int at) {
        return buffer.get(Bytes.I32, at + TIMELINE) == control.timeline();
    }

    /** Whether a page's header says that a record goes on for just {@code remaining} bytes, which may be none. */
    boolean continuesFor(MemorySegment buffer, int at, long pageLsn, int remaining) {
        return (buffer.get(Bytes.I16, at + FLAGS) & (CONTINUES_RECORD | LONG_HEADER)) == flags(pageLsn, remaining)
                && buffer.get(Bytes.I32, at + REMAINING) == remaining;
    }

    /** The bytes that are left of a record which goes on at this page. */
    int continuedBytes(MemorySegment buffer, int at) {
        return (buffer.get(Bytes.I16, at + FLAGS) & CONTINUES_RECORD) == 0 ? 0 : buffer.get(Bytes.I32, at + REMAINING);
    }

    private int flags(long pageLsn, int remaining) {
        return (remaining > 0 ? CONTINUES_RECORD : 0) | (offsetInSegment(pageLsn) == 0 ? LONG_HEADER : 0);
    }
}
