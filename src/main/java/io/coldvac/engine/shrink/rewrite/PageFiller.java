package io.coldvac.engine.shrink.rewrite;

import io.coldvac.engine.format.Bytes;
import io.coldvac.engine.format.CorruptPageException;
import io.coldvac.engine.format.HeapTuple;
import io.coldvac.engine.format.LinePointer;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.Tid;
import io.coldvac.engine.page.Fork;
import io.coldvac.engine.page.PageReader;
import io.coldvac.engine.shrink.plan.DroppedColumns;
import io.coldvac.engine.shrink.plan.RowMap;
import io.coldvac.engine.work.WorkControl;
import org.jspecify.annotations.Nullable;

/**
 * Makes consecutive destination pages from their sources. Rows are copied between arrays of words, which is quick in
 * code that the optimising compiler has not reached yet. One instance serves one thread.
 */
final class PageFiller {
    private final RowMap map;
    private final Fork heap;
    private final long lsn;
    private final @Nullable DroppedColumns dropped;
    private final PageReader sources;
    private final long[] sourceWords = new long[Page.WORDS];
    private final long[] words = new long[Page.WORDS];
    private final int[] roots = new int[HeapTuple.MAX_PER_PAGE];

    /** The source page at hand, and which of its rows comes next. */
    private int source;

    private Page page = Page.allocate();
    private int rows;
    private int row;
    private int destination;

    PageFiller(Intent intent, Fork heap, WorkControl control) {
        this.map = intent.map();
        this.heap = heap;
        this.lsn = intent.lsn();
        this.dropped = intent.columns().isEmpty() ? null : new DroppedColumns(intent.columns());
        this.sources = new PageReader(heap, control);
    }

    /** Makes this the next destination page. No page before its first source is read from here on. */
    void seek(int block) {
        destination = block;
        source = map.firstSource(block) - 1;
        rows = 0;
        row = 0;
    }

    /** Fills the next destination page, all but its checksum. */
    void fill(Page target) {
        target.initialize(0);
        int upper = Page.BYTES;
        int count = map.rowsOn(destination);
        try {
            for (int offset = 1; offset <= count; offset++) {
                if (row == rows) {
                    nextSource(offset == 1);
                }
                upper = copyRow(target, offset, upper);
            }
            target.setMaxOffset(count);
            target.setUpper(upper);
            target.checkHeader();
        } catch (CorruptPageException | IndexOutOfBoundsException e) {
            throw heap.corrupt(source, "the page has changed since the shrink was planned");
        }
        target.putWords(upper / Long.BYTES, words, upper / Long.BYTES, (Page.BYTES - upper) / Long.BYTES);
        target.setFlag(Page.ALL_VISIBLE, true);
        target.setLsn(lsn);
        destination++;
    }

    private int copyRow(Page target, int offset, int upper) {
        int linePointer = liveVersion(roots[row++]);
        int at = LinePointer.offset(linePointer);
        int stripped = dropped == null ? 0 : dropped.strip(page, at, LinePointer.length(linePointer));
        int length = stripped > 0 ? stripped : LinePointer.length(linePointer);
        int count = Bytes.align(length) >>> 3;
        int first = (upper >>> 3) - count;
        if (dropped != null && stripped > 0) {
            dropped.stripped.getWords(0, words, first, count);
        } else {
            System.arraycopy(sourceWords, at >>> 3, words, first, count);
        }
        HeapTuple.freezeAt(words, first, Tid.of(destination, offset));
        target.setLinePointer(offset, LinePointer.of(first << 3, LinePointer.NORMAL, length));
        return first << 3;
    }

    /** Follows a HOT chain, which the plan has checked, and returns the line pointer of its live tuple. */
    private int liveVersion(int root) {
        int offset = root;
        for (int hops = 0; hops < HeapTuple.MAX_PER_PAGE; hops++) {
            int linePointer = page.linePointer(offset);
            if (LinePointer.state(linePointer) == LinePointer.REDIRECT) {
                offset = LinePointer.offset(linePointer);
            } else if (LinePointer.state(linePointer) != LinePointer.NORMAL) {
                break;
            } else if (map.isLiveVersion(source, offset)) {
                return linePointer;
            } else {
                offset = Tid.offset(HeapTuple.ctid(page, LinePointer.offset(linePointer)));
            }
        }
        throw new CorruptPageException("a HOT chain is broken");
    }

    /** {@code atPageStart} allows for the first source, of which earlier destinations may have taken some rows. */
    private void nextSource(boolean atPageStart) {
        do {
            rows = map.roots(++source, roots);
        } while (rows == 0);
        row = atPageStart ? map.rowsBefore(source, destination) : 0;
        page = sources.read(source);
        page.getWords(0, sourceWords, 0, Page.WORDS);
    }
}
