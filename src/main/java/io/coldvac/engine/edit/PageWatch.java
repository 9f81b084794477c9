package io.coldvac.engine.edit;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.kernel.ItemMoves;
import io.coldvac.engine.kernel.PageKernels;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * What is kept while a page is changed: the old page and the items moved, so that the journal need not hold the moved
 * bytes. One instance serves one thread, page after page.
 */
public final class PageWatch {

    /** The old page, with the moves of {@link #fills} made in it. */
    public final long[] base = new long[Page.WORDS];

    public final MemorySegment baseBytes = MemorySegment.ofArray(base);

    /** Moves from between {@link #fillSourceStart} and {@link #fillSourceEnd} to places outside that stretch. */
    public final ItemMoves fills = new ItemMoves();

    public int fillSourceStart;
    public int fillSourceEnd;

    /** Other moves. Their sources may have been changed before or overwritten since. */
    public final ItemMoves moves = new ItemMoves();

    private @Nullable Page watched;

    /** Keeps the page as it is now. Until {@link #end}, the watch serves no other page. */
    public void start(Page page) {
        attach(page);
        page.getWords(0, base, 0, Page.WORDS);
    }

    /** The same, in one pass with the page's hash, which it returns. */
    public int hashAndStart(Page page) {
        attach(page);
        return PageKernels.CHOSEN.hashAndCopy(page, base);
    }

    private void attach(Page page) {
        fills.clear();
        moves.clear();
        watched = page;
    }

    public void end() {
        watched = null;
    }

    /** Sees to it that {@link #base} holds the items of a page that has not been changed yet. */
    void holdItems(Page page) {
        if (watched == null) {
            int first = page.upper() >> 3;
            page.getWords(first, base, first, Page.WORDS - first);
        } else if (watched != page || fills.count() > 0) {
            throw new IllegalStateException("the page is not the one that was copied, or has changed since");
        }
    }

    /** Hears of an item that was copied within the page. All three numbers are multiples of 8. */
    public void noteMove(Page page, int from, int to, int length) {
        if (watched == page) {
            moves.add(from, to, length);
        }
    }
}
