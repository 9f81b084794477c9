package io.coldvac.engine.index.support;

import static java.util.Objects.requireNonNull;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.format.CorruptPageException;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.page.Fork;
import java.util.function.Function;

/** Checks and reads that every access method needs. */
public final class Pages {
    public static final int INVALID_BLOCK = -1;
    public static final int METAPAGE = 0;

    private Pages() {}

    /** Reads the metapage, and names file and block if {@code parser} finds it damaged. */
    public static <T> T readMetapage(Fork fork, Function<Page, T> parser) {
        return readMetapage(fork, Page.allocate(), parser);
    }

    /** The same into a page of the caller's. */
    public static <T> T readMetapage(Fork fork, Page page, Function<Page, T> parser) {
        if (fork.blocks() == 0) {
            throw fork.corrupt(METAPAGE, "the index has no metapage");
        }
        fork.read(METAPAGE, page);
        try {
            return parser.apply(page);
        } catch (CorruptPageException e) {
            throw named(fork, METAPAGE, e);
        }
    }

    public static ColdvacException named(Fork fork, int block, CorruptPageException damage) {
        return fork.corrupt(block, requireNonNull(damage.getMessage()));
    }

    public static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new CorruptPageException(otherwise);
        }
    }

    /** Checks the size of the special space, which all fixed offsets into it depend on. */
    public static void checkSpecial(Page page, int special, String method) {
        if (page.special() != special) {
            throw notOf(method);
        }
    }

    /** Also checks the number with which most methods end their pages. */
    public static void checkSpecial(Page page, int special, int pageId, String method) {
        if (page.special() != special || page.u16(Page.BYTES - 2) != pageId) {
            throw notOf(method);
        }
    }

    private static CorruptPageException notOf(String method) {
        return new CorruptPageException("this is not a page of a " + method + " index");
    }

    /** Returns a block number read from a page, having checked that it is in the index and is not block 0. */
    public static int checkLink(int target, int blocks, String link) {
        if (target <= 0 || target >= blocks) {
            throw new CorruptPageException(link + " leads to block " + Integer.toUnsignedString(target)
                    + ", in an index of " + blocks + " blocks");
        }
        return target;
    }

    /** The same for a link that may hold {@code none}. */
    public static int checkLink(int target, int none, int blocks, String link) {
        return target == none ? none : checkLink(target, blocks, link);
    }

    /** For a page that the structural pass deletes. The journal takes the whole page, but leaves out zeros. */
    public static void clearGap(Page page) {
        page.bytes().asSlice(page.lower(), page.gapBytes()).fill((byte) 0);
    }

    /** Old releases left pd_lower below a page's data. A full-page image omits all that lies above it. */
    public static void coverData(Page page, int end) {
        page.setLower(Math.max(page.lower(), end));
    }
}
