package io.coldvac.engine.check;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.page.Fork;

/** Looks up heap blocks in a visibility map, through one cached page. For one thread. */
public final class VisibilityBits {
    public static final int ALL_VISIBLE = 1;
    public static final int ALL_FROZEN = 2;
    public static final int BLOCKS_PER_PAGE = (Page.BYTES - Page.HEADER_BYTES) * 4;

    private final Fork map;
    private final Page page = Page.allocate();
    private int cached = -1;
    private boolean readable;

    public VisibilityBits(Fork map) {
        this.map = map;
    }

    /** The bits of the block at {@code position} among those of one map page. */
    public static int at(Page mapPage, int position) {
        return (mapPage.u8(Page.HEADER_BYTES + position / 4) >> (position % 4 * 2)) & (ALL_VISIBLE | ALL_FROZEN);
    }

    /** A missing or damaged map page promises nothing, as for PostgreSQL. */
    public int of(int heapBlock) {
        int block = heapBlock / BLOCKS_PER_PAGE;
        if (block != cached) {
            cached = block;
            readable = block < map.blocks() && read(block);
        }
        return readable ? at(page, heapBlock % BLOCKS_PER_PAGE) : 0;
    }

    private boolean read(int block) {
        try {
            map.read(block, page);
            return true;
        } catch (ColdvacException e) {
            if (e.code().kind() != ErrorCode.Kind.DAMAGED) {
                throw e;
            }
            return false;
        }
    }
}
