package io.coldvac.engine.inspect;

import io.coldvac.engine.format.Bytes;
import io.coldvac.engine.format.Page;

/** Counts the heap pages that rows fill when they are appended in order, as a rewrite appends them. */
final class PageFiller {
    private static final int SLOT_BYTES = 4;
    private static final int CHUNK_BYTES = 1996;
    /** A chunk's tuple header, its value's id, its number and the header of its data. */
    private static final int CHUNK_OVERHEAD = 36;

    private final int reserve;
    private int room;
    private long pages;
    private long rows;

    PageFiller(long fillfactor) {
        reserve = Page.BYTES * (100 - Math.clamp(fillfactor, 10, 100)) / 100;
    }

    void addRow(int length) {
        int bytes = Bytes.align(length) + SLOT_BYTES;
        if (bytes + reserve > room) {
            pages++;
            room = Page.BYTES - Page.HEADER_BYTES;
        }
        room -= bytes;
        rows++;
    }

    void addToasted(int storedBytes) {
        for (int left = storedBytes; left > 0; left -= CHUNK_BYTES) {
            addRow(CHUNK_OVERHEAD + Math.min(left, CHUNK_BYTES));
        }
    }

    long pages() {
        return pages;
    }

    long rows() {
        return rows;
    }
}
