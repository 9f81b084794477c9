package io.coldvac.engine.edit;

import io.coldvac.engine.format.LinePointer;
import io.coldvac.engine.format.Page;
import java.util.Arrays;

/**
 * Compacts a page whose items all take the same room, as rows of fixed width and most index tuples do. They lie on a
 * grid, so no sorting is needed, and the loops have no branch that depends on which items are gone.
 */
final class UniformCompactor {
    private static final int WORDS = Page.BYTES / 8;

    /** Set in an item's offset, these bits make it misaligned or put it outside the page. */
    private static final int BAD_OFFSET_BITS = 0x6007;

    /** By starting word: the offset number of the item there, or 0. */
    private final short[] owners = new short[WORDS];

    private final short[] holes = new short[WORDS];
    private final short[] strays = new short[WORDS];

    /** Returns false, having changed nothing, if the page is not of this kind. */
    boolean compact(Page page, PageWatch watch) {
        int words = lastItemWords(page);
        int count = words == 0 ? -1 : place(page, words);
        int top = page.special() >> 3;
        int newUpper = top - count * words;
        if (count < 0 || newUpper < (page.upper() + 7) >> 3) {
            return false;
        }
        int moves = list(holes, top - words, newUpper, words, 0);
        // Equal counts show that every item is on the grid, and that no two are in one place.
        if (moves != list(strays, newUpper - words, (page.upper() + 7) >> 3, words, 1)) {
            return false;
        }
        for (int i = 0; i < moves; i++) {
            int offset = owners[strays[i]];
            watch.moveItem(page, strays[i] << 3, holes[i] << 3, words << 3);
            page.setLinePointer(offset, LinePointer.withOffset(page.linePointer(offset), holes[i] << 3));
        }
        page.setUpper(newUpper << 3);
        return true;
    }

    private static int lastItemWords(Page page) {
        int offset = page.maxOffset();
        while (offset > 0 && LinePointer.length(page.linePointer(offset)) == 0) {
            offset--;
        }
        return offset == 0 ? 0 : (LinePointer.length(page.linePointer(offset)) + 7) >> 3;
    }

    /** Fills {@link #owners} and counts the items; -1 if one has another size. */
    private int place(Page page, int words) {
        short[] byWord = owners;
        Arrays.fill(byWord, (short) 0);
        int count = 0;
        int odd = 0;
        for (int offset = 1, last = page.maxOffset(); offset <= last; offset++) {
            int linePointer = page.linePointer(offset);
            int length = LinePointer.length(linePointer);
            int stored = -length >> 31;
            odd |= stored & (((length + 7) >> 3 ^ words) | (linePointer & BAD_OFFSET_BITS));
            // Word 0 is in the header, so it can take the line pointers without an item.
            byWord[linePointer >> 3 & stored & (byWord.length - 1)] = (short) offset;
            count -= stored;
        }
        return odd == 0 ? count : -1;
    }

    /** Lists the grid's places from {@code highest} down to {@code lowest} that are free (0) or taken (1). */
    private int list(short[] places, int highest, int lowest, int words, int taken) {
        int count = 0;
        for (int word = highest; word >= lowest; word -= words) {
            places[count] = (short) word;
            count += -owners[word] >>> 31 ^ taken ^ 1;
        }
        return count;
    }
}
