package io.coldvac.engine.index.ivfflat;

import io.coldvac.engine.format.CorruptPageException;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.support.Pages;
import io.coldvac.engine.index.support.PgvectorPages;
import io.coldvac.engine.page.Fork;
import java.util.ArrayList;
import java.util.List;

/**
 * The directory of an IVFFlat index. It fills the blocks from 1 on, since a build writes it before any entry.
 *
 * <pre>list: 0 first page | 4 the page at which inserts begin to look for room | 8 centre</pre>
 *
 * @param end the first block after the directory
 */
public record IvfflatLists(List<Head> heads, int end) {
    public static final PgvectorPages PAGES = new PgvectorPages("ivfflat", 0x14FF1A7, 0xFF84);

    private static final int INSERT_PAGE = 4;
    private static final int CENTRE = 8;

    /** One list, and where the directory has it. */
    record Head(int block, int offset, int firstPage, int insertPage) {
        void setInsertPage(Page page, int target) {
            page.putI32(page.item(offset, CENTRE) + INSERT_PAGE, target);
        }
    }

    static IvfflatLists read(Fork fork) {
        Pages.readMetapage(fork, page -> {
            PAGES.checkMetapage(page);
            return true;
        });
        List<Head> heads = new ArrayList<>();
        Page page = Page.allocate();
        int block = Pages.METAPAGE;
        try {
            do {
                fork.read(++block, page);
                addHeads(block, page, fork.blocks(), heads);
            } while (PgvectorPages.next(page) == block + 1);
            Pages.require(PgvectorPages.next(page) == Pages.INVALID_BLOCK, "the pages of lists are not adjacent");
        } catch (CorruptPageException e) {
            throw Pages.named(fork, block, e);
        }
        return new IvfflatLists(heads, block + 1);
    }

    private static void addHeads(int block, Page page, int blocks, List<Head> heads) {
        Pages.require(PAGES.holdsItems(block, page, blocks), "a page of lists is all zero");
        for (int offset = 1; offset <= page.maxOffset(); offset++) {
            int at = page.item(offset, CENTRE);
            heads.add(new Head(
                    block,
                    offset,
                    Pages.checkLink(page.i32(at), blocks, "a list's start"),
                    Pages.checkLink(page.i32(at + INSERT_PAGE), blocks, "a list's insert page")));
        }
    }

    boolean holdsEntries(int block, Page page, int blocks) {
        return block >= end && PAGES.holdsItems(block, page, blocks);
    }
}
