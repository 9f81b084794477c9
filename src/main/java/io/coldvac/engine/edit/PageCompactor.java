package io.coldvac.engine.edit;

import io.coldvac.engine.format.Bits;
import io.coldvac.engine.format.CorruptPageException;
import io.coldvac.engine.format.LinePointer;
import io.coldvac.engine.format.Page;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the free space of a page with line pointers into one gap. One instance serves one thread.
 *
 * <p>PostgreSQL slides every item towards the page's end. This fills each hole with items from the other end where
 * they fit exactly, and slides only where none does. Far fewer bytes move, and a moved item's old copy stays intact
 * in the gap, so the journal can describe the move in four bytes. Item numbers do not change either way.
 */
public final class PageCompactor {
    private static final int WORDS = Page.WORDS;
    private static final int WORD_BITS = 10;
    /** A high key or an odd row may lie lowest; looking a little further finds the items of the common size. */
    private static final int FILLERS_TRIED = 3;

    /** One bit for each 8-byte word at which an item starts. */
    private final long[] starts = new long[WORDS / 64];

    /** By starting word: the item's offset number, or for mixed sizes its index, its last word and its first. */
    private final int[] items = new int[WORDS];

    /** The items of mixed sizes, the lowest first. */
    private final int[] sorted = new int[WORDS];

    private final long[] copy = new long[WORDS];

    /** Hears of the moves, while it is started on the page. */
    public final PageWatch watch = new PageWatch();

    /** It has a watch of its own, since items may have changed under ours. */
    private @Nullable PageItems loaded;

    private final int[] holes = new int[WORDS];
    private final int[] strays = new int[WORDS];

    /** Drops the line pointers listed in ascending order, renumbers the later ones, and compacts. For index pages. */
    public void deleteItems(Page page, int[] offsetNumbers, int count) {
        if (count > 0) {
            int last = page.maxOffset();
            int kept = offsetNumbers[0] - 1;
            for (int offset = kept + 1, next = 0; offset <= last; offset++) {
                if (next < count && offsetNumbers[next] == offset) {
                    next++;
                } else {
                    page.setLinePointer(++kept, page.linePointer(offset));
                }
            }
            page.setMaxOffset(kept);
        }
        compact(page);
    }

    /** Reclaims all space that no line pointer covers, which includes the tail of an item made shorter. */
    public void compact(Page page) {
        if (loaded == null) {
            loaded = new PageItems(Page.MAX_LINE_POINTERS, new PageWatch());
        }
        loaded.loadLinePointers(page);
        if (!compactUniform(page, loaded)) {
            compactMixed(page, loaded);
        }
    }

    /**
     * Items that all take the same room lie on a grid, so no sorting is needed, and the loops have no branch that
     * depends on which are gone. Returns false, having changed nothing, if the page is not of this kind.
     */
    private boolean compactUniform(Page page, PageItems uniform) {
        int words = uniform.commonWords(page.maxOffset());
        int count = words == 0 ? 0 : place(uniform.linePointers, page.maxOffset());
        int top = page.special() >> 3;
        int lowest = (page.upper() + 7) >> 3;
        int newUpper = top - count * words;
        if (count == 0 || newUpper < lowest) {
            return false;
        }
        int moves = 0;
        for (int word = top - words; word >= newUpper; word -= words) {
            holes[moves] = word << 3;
            moves += (items[word] - 1) >>> 31;
        }
        int found = 0;
        for (int word = newUpper - words; word >= lowest; word -= words) {
            strays[found] = items[word] - 1;
            found += -items[word] >>> 31;
        }
        // Equal counts show that every item is on the grid, and that no two are in one place.
        if (found != moves) {
            return false;
        }
        for (int i = 0; i < moves; i++) {
            watch.moves.add(LinePointer.offset(uniform.linePointers[strays[i]]), holes[i], words << 3);
        }
        uniform.load(page);
        uniform.fillHoles(page, strays, holes, moves, words << 3, newUpper << 3);
        uniform.storeLinePointers(page, page.maxOffset());
        return true;
    }

    /** Fills {@link #items}, and counts them. Word 0 is in the header, so it can take the line pointers without one. */
    private int place(int[] linePointers, int last) {
        Arrays.fill(items, 0);
        int count = 0;
        for (int i = 0; i < last; i++) {
            int stored = -LinePointer.length(linePointers[i]) >> 31;
            items[linePointers[i] >> 3 & stored & (WORDS - 1)] = i + 1;
            count -= stored;
        }
        return count;
    }

    /** Works on a copy of the page, and on its items in the order in which they lie. */
    private void compactMixed(Page page, PageItems loaded) {
        int count = sort(page, loaded.linePointers);
        int first = page.upper() >> 3;
        int end = page.special() >> 3;
        page.getWords(first, copy, first, end - first);
        int top = end;
        int lowest = 0;
        for (int highest = count - 1; highest >= lowest; ) {
            int hole = top - endOf(sorted[highest]);
            int filler = hole == 0 ? highest : filler(lowest, highest, hole);
            if (filler < highest) {
                top = move(page, loaded.linePointers, filler, filler, top);
                System.arraycopy(sorted, lowest, sorted, lowest + 1, filler - lowest);
                lowest++;
            } else {
                // Its neighbours would meet the same hole and the same fillers, so they slide with it.
                int from = highest;
                while (from > lowest && endOf(sorted[from - 1]) == startOf(sorted[from])) {
                    from--;
                }
                top = move(page, loaded.linePointers, from, highest, top);
                highest = from - 1;
            }
        }
        page.putWords(top, copy, top, end - top);
        loaded.storeLinePointers(page, page.maxOffset());
        page.setUpper(top << 3);
    }

    /** Checks the items, lists them in {@link #sorted}, and counts them. */
    private int sort(Page page, int[] linePointers) {
        Arrays.fill(starts, 0);
        int upper = page.upper();
        int special = page.special();
        for (int i = 0, last = page.maxOffset(); i < last; i++) {
            int length = LinePointer.length(linePointers[i]);
            if (length != 0) {
                int word = Page.checkItem(i + 1, linePointers[i], 1, upper, special) >> 3;
                long bits = starts[word >> 6];
                if ((bits >>> word & 1) != 0) {
                    throw overlap(items[word]);
                }
                starts[word >> 6] = bits | 1L << word;
                int lastWord = word + ((length - 1) >> 3);
                items[word] = (i << WORD_BITS | lastWord) << WORD_BITS | word;
            }
        }
        int count = 0;
        int end = 0;
        for (int index = 0; index < starts.length; index++) {
            for (long left = starts[index]; left != 0; left &= left - 1) {
                int word = (index << 6) + Bits.trailingZeros(left);
                if (word < end) {
                    throw overlap(sorted[count - 1]);
                }
                sorted[count++] = items[word];
                end = endOf(items[word]);
            }
        }
        return count;
    }

    /** A low item of which the hole is a whole multiple; failing that, the item next to the hole. */
    private int filler(int lowest, int highest, int hole) {
        for (int i = lowest; i < highest && i < lowest + FILLERS_TRIED; i++) {
            if (hole % (endOf(sorted[i]) - startOf(sorted[i])) == 0) {
                return i;
            }
        }
        return highest;
    }

    /** Moves adjacent sorted items so that they end at {@code top}, and returns where they then start. */
    private int move(Page page, int[] linePointers, int first, int last, int top) {
        int start = startOf(sorted[first]);
        int distance = top - endOf(sorted[last]);
        if (distance > 0) {
            System.arraycopy(copy, start, copy, start + distance, top - distance - start);
            for (int i = last; i >= first; i--) {
                int item = sorted[i];
                linePointers[indexOf(item)] += distance << 3;
                int from = startOf(item);
                watch.noteMove(page, from << 3, (from + distance) << 3, (endOf(item) - from) << 3);
            }
        }
        return start + distance;
    }

    private static int startOf(int item) {
        return item & WORDS - 1;
    }

    private static int endOf(int item) {
        return (item >> WORD_BITS & WORDS - 1) + 1;
    }

    private static int indexOf(int item) {
        return item >>> (2 * WORD_BITS);
    }

    private static CorruptPageException overlap(int item) {
        return new CorruptPageException("item " + (indexOf(item) + 1) + " overlaps another");
    }
}
