package io.coldvac.engine.edit;

import io.coldvac.engine.format.Bytes;
import io.coldvac.engine.format.LinePointer;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.kernel.ItemMoves;
import io.coldvac.engine.kernel.PageKernel;
import io.coldvac.engine.kernel.PageKernels;
import java.lang.foreign.MemorySegment;

/**
 * A copy of one page's line pointers and items, for the loops that run once for each tuple. The compiler makes tight
 * code of loops over arrays, and soon; what it makes of native memory depends on who else in the process uses that.
 * One instance serves one thread, page after page.
 */
public final class PageItems {
    /** By offset number less one. */
    public final int[] linePointers;

    private final PageWatch watch;

    public PageItems(int maxLinePointers, PageWatch watch) {
        this.linePointers = new int[maxLinePointers + PageKernel.SLACK];
        this.watch = watch;
    }

    /** Comes before any change to the page. The caller has checked its header, and that its line pointers fit. */
    public void load(Page page) {
        loadLinePointers(page);
        watch.holdItems(page);
    }

    void loadLinePointers(Page page) {
        MemorySegment.copy(page.bytes(), Bytes.I32, Page.HEADER_BYTES, linePointers, 0, page.maxOffset());
    }

    /** The page as it was loaded, for {@link LinePointer#word}. Only the items are sure to be there. It is not to be changed. */
    public long[] words() {
        return watch.base;
    }

    /**
     * Takes the marked line pointers out, so that the later ones move up. Lists in {@code places} where those of their
     * items start that lie at or above {@code floor}, and returns how many it listed.
     *
     * @param marked a bit for each index from {@code first} to before {@code end}
     */
    public int drop(int first, int end, long[] marked, int floor, int[] places) {
        return PageKernels.CHOSEN.drop(linePointers, first, end, marked, floor, places);
    }

    /** Lists those of the first {@code count} indexes whose items start below {@code floor}, and returns how many. */
    public int listBelow(int count, int floor, int[] indexes) {
        return PageKernels.CHOSEN.listBelow(linePointers, count, floor, indexes);
    }

    /** The words that each item takes; 0 if they differ, or if one is misaligned or starts outside the page. */
    int commonWords(int count) {
        int inAny = 0;
        int inAll = -1;
        int starts = 0;
        for (int i = 0; i < count; i++) {
            int length = LinePointer.length(linePointers[i]);
            int stored = -length >> 31;
            inAny |= (length + 7) >> 3;
            inAll &= (length + 7) >> 3 | ~stored;
            starts |= LinePointer.offset(linePointers[i]) & stored;
        }
        return inAny == inAll && (starts & ~(Page.BYTES - 8)) == 0 ? inAny : 0;
    }

    /** Makes the first {@code count} line pointers those of the page. */
    public void storeLinePointers(Page page, int count) {
        MemorySegment.copy(linePointers, 0, page.bytes(), Bytes.I32, Page.HEADER_BYTES, count);
        page.setMaxOffset(count);
    }

    /**
     * Compacts a page whose items all take {@code room} bytes and are as they were loaded. The old copies of the moved
     * items stay intact. The line pointers are left to {@link #storeLinePointers}.
     *
     * @param strays the indexes in {@link #linePointers} of the items that lie wholly below {@code newUpper}
     * @param holes as many free places at or above it
     */
    public void fillHoles(Page page, int[] strays, int[] holes, int count, int room, int newUpper) {
        int[] pointers = linePointers;
        int[] moves = watch.fills.reset(count);
        for (int i = 0; i < count; i++) {
            int linePointer = pointers[strays[i]];
            moves[i] = ItemMoves.pack(LinePointer.offset(linePointer), holes[i], room);
            pointers[strays[i]] = LinePointer.withOffset(linePointer, holes[i]);
        }
        if (count > 0) {
            watch.fillSourceStart = page.upper();
            watch.fillSourceEnd = newUpper;
            PageKernels.CHOSEN.moveItems(watch.base, moves, count, room >> 3);
            MemorySegment.copy(
                    watch.base, newUpper >> 3, page.bytes(), Bytes.I64, newUpper, (page.special() - newUpper) >> 3);
        }
        page.setUpper(newUpper);
    }
}
