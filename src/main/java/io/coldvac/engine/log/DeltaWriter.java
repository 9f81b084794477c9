package io.coldvac.engine.log;

import io.coldvac.engine.edit.PageWatch;
import io.coldvac.engine.format.Bits;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.kernel.ItemMoves;
import io.coldvac.engine.kernel.PageChecksum;
import io.coldvac.engine.kernel.PageKernels;
import java.lang.foreign.MemorySegment;

/**
 * Finds what changed in a page and adds that to a {@link PageDelta}. It compares the page with the watch's copy of the old
 * one, so the description is right whatever a visitor did, and whichever moves it reported.
 */
public final class DeltaWriter {
    /** With so few unchanged words between a sector's changed ones, taking them along is quicker than picking. */
    private static final int MOST_WORDS_TAKEN_ALONG = 6;

    private static final long[] ZEROS = new long[Page.WORDS];

    private final PageDelta delta;
    private final int[] safeMoves = new int[ItemMoves.CAPACITY];
    private final long[] differing = new long[Page.SECTORS];
    private final long[] sectorWords = new long[Page.SECTORS + Page.WORDS];

    public DeltaWriter(PageDelta delta) {
        this.delta = delta;
    }

    /** Adds the change of the page since the watch was started, after setting its checksum if it is to have one. */
    public void addChange(int block, Page page, PageWatch watch, boolean checksum) {
        boolean filled = watch.fills.count() > 0;
        int moveCount = filled ? watch.fills.count() : listSafeMoves(page, watch);
        int hash = PageKernels.CHOSEN.hashAndCompare(page, watch.base, differing);
        if (checksum) {
            seal(block, page, hash);
            differing[0] |= 1L << (Page.CHECKSUM >> 3);
        }
        if (filled && differs(watch.fillSourceStart >> 3, watch.fillSourceEnd >> 3)) {
            addWhole(block, page, hash);
        } else {
            int[] moves = filled ? watch.fills.array() : safeMoves;
            int sectors = differingSectors();
            delta.add(block, hash, moves, moveCount, sectors, sectorWords, listWords(page, sectors));
        }
    }

    /** As {@link #addChange}, but the description needs nothing of the old page. */
    public void addWhole(int block, Page page, boolean checksum) {
        int hash = PageChecksum.hash(page);
        if (checksum) {
            seal(block, page, hash);
        }
        addWhole(block, page, hash);
    }

    private static void seal(int block, Page page, int hash) {
        page.setChecksum(PageChecksum.fold(hash, block));
    }

    private boolean differs(int firstWord, int endWord) {
        long found = 0;
        for (int word = firstWord; word < endWord; word = (word | Page.SECTOR_WORDS - 1) + 1) {
            found |= differing[word / Page.SECTOR_WORDS] >>> word & Bits.lowest(endWord - word);
        }
        return found != 0;
    }

    private void addWhole(int block, Page page, int hash) {
        PageKernels.CHOSEN.differingWords(page, ZEROS, differing);
        int sectors = differingSectors();
        delta.add(block, hash, null, 0, sectors, sectorWords, listWords(page, sectors));
    }

    private int differingSectors() {
        int sectors = 0;
        for (int sector = 0; sector < Page.SECTORS; sector++) {
            sectors |= (int) ((differing[sector] | -differing[sector]) >>> 63) << sector;
        }
        return sectors;
    }

    /** Also makes them in the old page, as a replay would. */
    private int listSafeMoves(Page page, PageWatch watch) {
        ItemMoves moves = watch.moves;
        boolean allSafe = moves.count() == 0 || haveIntactSources(moves, page, watch);
        int safe = 0;
        for (int i = 0; i < moves.count(); i++) {
            int move = moves.get(i);
            if (allSafe
                    || isUnchanged(page, watch, ItemMoves.from(move), ItemMoves.from(move) + ItemMoves.length(move))) {
                ItemMoves.apply(move, watch.base);
                safeMoves[safe++] = move;
            }
        }
        return safe;
    }

    /** Usually all sources lie in one stretch that has not changed and holds no target. One comparison shows that. */
    private boolean haveIntactSources(ItemMoves moves, Page page, PageWatch watch) {
        int firstSource = Page.BYTES;
        int sourceEnd = 0;
        int firstTarget = Page.BYTES;
        int targetEnd = 0;
        for (int i = 0; i < moves.count(); i++) {
            int move = moves.get(i);
            firstSource = Math.min(firstSource, ItemMoves.from(move));
            sourceEnd = Math.max(sourceEnd, ItemMoves.from(move) + ItemMoves.length(move));
            firstTarget = Math.min(firstTarget, ItemMoves.to(move));
            targetEnd = Math.max(targetEnd, ItemMoves.to(move) + ItemMoves.length(move));
        }
        return (sourceEnd <= firstTarget || targetEnd <= firstSource)
                && isUnchanged(page, watch, firstSource, sourceEnd);
    }

    private static boolean isUnchanged(Page page, PageWatch watch, int from, int to) {
        return MemorySegment.mismatch(watch.baseBytes, from, to, page.bytes(), from, to) < 0;
    }

    /** Fills {@link #sectorWords}, and returns how many that took. */
    private int listWords(Page page, int sectors) {
        int count = 0;
        for (int left = sectors; left != 0; left &= left - 1) {
            int sector = Integer.numberOfTrailingZeros(left);
            long words = differing[sector];
            int first = Bits.trailingZeros(words);
            long span = -1L << first & -1L >>> Long.numberOfLeadingZeros(words);
            if (Long.bitCount(span ^ words) <= MOST_WORDS_TAKEN_ALONG && Long.bitCount(words) > Long.SIZE / 4) {
                words = span;
                page.getWords(sector * Page.SECTOR_WORDS + first, sectorWords, count + 1, Long.bitCount(span));
            } else {
                pickWords(page, sector * Page.SECTOR_WORDS, words, count + 1);
            }
            sectorWords[count] = words;
            count += 1 + Long.bitCount(words);
        }
        return count;
    }

    private void pickWords(Page page, int firstWord, long words, int first) {
        long[] out = sectorWords;
        long left = words;
        for (int i = first, end = first + Long.bitCount(words); i < end; i++, left &= left - 1) {
            out[i] = page.i64(8 * (firstWord + Bits.trailingZeros(left)));
        }
    }
}
