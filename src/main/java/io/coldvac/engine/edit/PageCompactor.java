package io.coldvac.engine.edit;

import io.coldvac.engine.format.CorruptPageException;
import io.coldvac.engine.format.LinePointer;
import io.coldvac.engine.format.Page;
import java.util.Arrays;

/**
 * Gathers the free space of a page with line pointers into one gap. One instance serves one thread.
 *
 * <p>PostgreSQL slides every item towards the page's end. This fills each hole with items from the other end where
 * they fit exactly, and slides only where none does. Far fewer bytes move, and a moved item's old copy stays intact
 * in the gap, so the journal can describe the move in four bytes. Item numbers do not change either way.
 */
public final class PageCompactor {
    private static final int WORDS = Page.BYTES / 8;
    /** A high key or an odd row may lie lowest; looking a little further finds the items of the common size. */
    private static final int FILLERS_TRIED = 3;

    /** One bit for each 8-byte word at which an item starts that is not yet in its final place. */
    private final long[] starts = new long[WORDS / 64 + 1];
    /** By starting word: the item's offset number above its length in words. */
    private final int[] items = new int[WORDS];

    /** Hears of the moves, while it is started on the page. */
    public final PageWatch watch = new PageWatch();

    private final UniformCompactor uniform = new UniformCompactor();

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
        if (!uniform.compact(page, watch)) {
            compactMixed(page);
        }
    }

    private void compactMixed(Page page) {
        collect(page);
        int top = page.special() >> 3;
        int lowest = nextStart(0);
        for (int highest = previousStart(top); highest >= 0; highest = previousStart(top)) {
            int words = items[highest] & 0xFFFF;
            int hole = top - highest - words;
            if (hole == 0) {
                take(highest);
                top = highest;
                continue;
            }
            if (hole < 0) {
                throw overlap(highest);
            }
            int chosen = filler(lowest, highest, hole);
            take(chosen);
            int item = items[chosen];
            top -= item & 0xFFFF;
            watch.moveItem(page, chosen << 3, top << 3, (item & 0xFFFF) << 3);
            page.setLinePointer(item >>> 16, LinePointer.withOffset(page.linePointer(item >>> 16), top << 3));
            if (chosen == lowest) {
                lowest = nextStart(lowest);
            }
        }
        page.setUpper(top << 3);
    }

    private void collect(Page page) {
        Arrays.fill(starts, 0);
        // The stop bit spares nextStart a bounds test.
        starts[WORDS / 64] = 1;
        int upper = page.upper();
        int special = page.special();
        for (int offset = 1, last = page.maxOffset(); offset <= last; offset++) {
            int linePointer = page.linePointer(offset);
            int length = LinePointer.length(linePointer);
            if (length != 0) {
                int word = Page.checkItem(offset, linePointer, 1, upper, special) >> 3;
                long bits = starts[word >> 6];
                if ((bits >>> word & 1) != 0) {
                    throw overlap(word);
                }
                starts[word >> 6] = bits | 1L << word;
                items[word] = offset << 16 | (length + 7) >> 3;
            }
        }
    }

    /** A low item of which the hole is a whole multiple; failing that, the item next to the hole. */
    private int filler(int lowest, int highest, int hole) {
        int candidate = lowest;
        for (int tried = 0; tried < FILLERS_TRIED && candidate < highest; tried++) {
            int words = items[candidate] & 0xFFFF;
            int next = nextStart(candidate + 1);
            if (candidate + words > next) {
                throw overlap(candidate);
            }
            if (hole == words || hole % words == 0) {
                return candidate;
            }
            candidate = next;
        }
        return highest;
    }

    private void take(int word) {
        starts[word >> 6] &= ~(1L << word);
    }

    private int nextStart(int from) {
        int index = from >> 6;
        long bits = starts[index] & -1L << from;
        while (bits == 0) {
            bits = starts[++index];
        }
        return (index << 6) + Long.numberOfTrailingZeros(bits);
    }

    /** Every item at or above {@code top} has been taken, so the highest bit left is the one below it. */
    private int previousStart(int top) {
        for (int index = (top - 1) >> 6; index >= 0; index--) {
            if (starts[index] != 0) {
                return (index << 6) + 63 - Long.numberOfLeadingZeros(starts[index]);
            }
        }
        return -1;
    }

    private CorruptPageException overlap(int word) {
        return new CorruptPageException("item " + (items[word] >>> 16) + " overlaps another");
    }
}
