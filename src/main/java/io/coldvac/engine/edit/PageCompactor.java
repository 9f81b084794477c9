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
    private static final int WORDS = Page.BYTES / 8;
    /** A high key or an odd row may lie lowest; looking a little further finds the items of the common size. */
    private static final int FILLERS_TRIED = 3;

    /** One bit for each 8-byte word at which an item starts that is not yet in its final place. */
    private final long[] starts = new long[WORDS / 64 + 1];
    /** By starting word: the item's offset number. For mixed sizes it stands above the item's length in words. */
    private final int[] items = new int[WORDS];

    /** Hears of the moves, while it is started on the page. */
    public final PageWatch watch = new PageWatch();

    /** For pages whose items have one size. It has a watch of its own, since items may have changed under ours. */
    private @Nullable PageItems uniform;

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
        if (!compactUniform(page)) {
            compactMixed(page);
        }
    }

    /**
     * Items that all take the same room lie on a grid, so no sorting is needed, and the loops have no branch that
     * depends on which are gone. Returns false, having changed nothing, if the page is not of this kind.
     */
    private boolean compactUniform(Page page) {
        if (uniform == null) {
            uniform = new PageItems(Page.MAX_LINE_POINTERS, new PageWatch());
        }
        uniform.loadLinePointers(page);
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
        return (index << 6) + Bits.trailingZeros(bits);
    }

    /** Every item at or above {@code top} has been taken, so the highest bit left is the one below it. */
    private int previousStart(int top) {
        for (int index = (top - 1) >> 6; index >= 0; index--) {
            if (starts[index] != 0) {
                return (index << 6) + 63 - Bits.leadingZeros(starts[index]);
            }
        }
        return -1;
    }

    private CorruptPageException overlap(int word) {
        return new CorruptPageException("item " + (items[word] >>> 16) + " overlaps another");
    }
}
