package io.coldvac.engine.heap;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.page.PageVisitor;
import io.coldvac.engine.page.ScanOptions;
import java.lang.foreign.ValueLayout;
import java.util.zip.CRC32C;

/**
 * What was done to each changed page of one run. It lives until the run is in place, so that a job whose storage fails
 * can take back the pages that never arrived.
 */
final class RunTally implements PageVisitor.Receipt {
    private static final int FIGURES = 4;
    private static final int SLOTS = ScanOptions.RUN_BLOCKS;

    /** The LSN and the checksum are set on the way to the disk. */
    private static final int FIRST_COMPARED_BYTE = Page.CHECKSUM + Short.BYTES;

    private final HeapTotals totals;
    private final short[] figures = new short[SLOTS * FIGURES];

    /** A changed page that may or may not have reached the log. */
    record DoubtfulPage(
            int block, long fingerprint, int tuplesRemoved, int tuplesFrozen, int deadItemsRemoved, int bytesFreed) {
        boolean arrivedAs(Page stored) {
            return fingerprintOf(stored) == fingerprint;
        }
    }

    RunTally(HeapTotals totals) {
        this.totals = totals;
    }

    void note(int block, int tuplesRemoved, int tuplesFrozen, int deadItemsRemoved, int bytesFreed) {
        int at = block % SLOTS * FIGURES;
        figures[at] = (short) tuplesRemoved;
        figures[at + 1] = (short) tuplesFrozen;
        figures[at + 2] = (short) deadItemsRemoved;
        figures[at + 3] = (short) bytesFreed;
    }

    @Override
    public void inDoubt(int block, Page page) {
        int at = block % SLOTS * FIGURES;
        totals.doubt(new DoubtfulPage(
                block, fingerprintOf(page), figures[at], figures[at + 1], figures[at + 2], figures[at + 3]));
    }

    /** Leaves out the gap, which WAL does not keep. */
    private static long fingerprintOf(Page page) {
        byte[] bytes = page.bytes().toArray(ValueLayout.JAVA_BYTE);
        CRC32C crc = new CRC32C();
        crc.update(bytes, FIRST_COMPARED_BYTE, Math.max(Page.HEADER_BYTES, page.lower()) - FIRST_COMPARED_BYTE);
        crc.update(bytes, page.upper(), Page.BYTES - page.upper());
        return crc.getValue();
    }
}
