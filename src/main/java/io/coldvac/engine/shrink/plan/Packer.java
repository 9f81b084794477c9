package io.coldvac.engine.shrink.plan;

import io.coldvac.engine.format.HeapTuple;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.Tid;
import io.coldvac.engine.maps.FreeSpaceMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Deals rows out to destination pages as VACUUM FULL does, one slab of source pages after another. */
final class Packer {
    private static final int PAGE_ROOM = Page.BYTES - Page.HEADER_BYTES;
    private static final int BITMAP_WORDS = Math.ceilDiv(HeapTuple.MAX_PER_PAGE, Long.SIZE);

    /** The live rows of one source page, added in the order of their roots. */
    static final class SourcePage {
        private final long[] roots = new long[BITMAP_WORDS];
        private final long[] tuples = new long[BITMAP_WORDS];
        private final char[] rooms;
        private int rows;
        private int words;

        SourcePage(int mostRows) {
            rooms = new char[mostRows];
        }

        /** {@code room} is what the row takes of a page, with its line pointer. */
        void add(int root, int tuple, int room) {
            roots[(root - 1) >>> 6] |= 1L << (root - 1);
            tuples[(tuple - 1) >>> 6] |= 1L << (tuple - 1);
            rooms[rows++] = (char) room;
            words |= 1 << ((root - 1) >>> 6) | 1 << ((tuple - 1) >>> 6);
        }
    }

    private final int oldBlocks;
    private final int reserve;
    private final List<RowMap.Slab> slabs = new ArrayList<>();
    private final char[] rowsOn;
    private final byte[] freeSpace;
    private int destination;
    private int rows;
    private int free = PAGE_ROOM;

    Packer(int oldBlocks, int fillfactor) {
        this.oldBlocks = oldBlocks;
        this.reserve = Page.BYTES * (100 - fillfactor) / 100;
        this.rowsOn = new char[oldBlocks];
        this.freeSpace = new byte[oldBlocks];
    }

    /** Takes the next slab, with null for a page that was never initialised. */
    void add(@Nullable SourcePage[] pages) {
        int usedWords = 0;
        boolean chains = false;
        for (SourcePage page : pages) {
            if (page != null) {
                usedWords |= page.words;
                chains |= !Arrays.equals(page.roots, page.tuples);
            }
        }
        int words = Integer.SIZE - Integer.numberOfLeadingZeros(usedWords);
        long[] roots = new long[pages.length * (words + 1)];
        long[] tuples = new long[chains ? pages.length * words : 0];
        for (int i = 0; i < pages.length; i++) {
            SourcePage page = pages[i];
            roots[i * (words + 1)] = Tid.of(destination, rows);
            if (page != null) {
                System.arraycopy(page.roots, 0, roots, i * (words + 1) + 1, words);
                if (chains) {
                    System.arraycopy(page.tuples, 0, tuples, i * words, words);
                }
                deal(slabs.size() * RowMap.SLAB_BLOCKS + i, page);
            }
        }
        slabs.add(new RowMap.Slab(words, roots, tuples));
    }

    /**
     * No row may go beyond its own page, whatever the fillfactor says. The rest of a source page always fits in the
     * destination of the same number, since that holds no row of an earlier one.
     */
    private void deal(int source, SourcePage page) {
        for (int row = 0; row < page.rows; row++) {
            int room = page.rooms[row];
            if (room + reserve > free && rows > 0 && destination < source) {
                endPage();
            }
            free -= room;
            rows++;
        }
    }

    private void endPage() {
        rowsOn[destination] = (char) rows;
        freeSpace[destination++] =
                FreeSpaceMap.category(rows == HeapTuple.MAX_PER_PAGE ? 0 : Math.max(0, free - Integer.BYTES));
        rows = 0;
        free = PAGE_ROOM;
    }

    RowMap finish() {
        if (rows > 0) {
            endPage();
        }
        return new RowMap(
                oldBlocks,
                slabs.toArray(RowMap.Slab[]::new),
                Arrays.copyOf(rowsOn, destination),
                Arrays.copyOf(freeSpace, destination));
    }
}
