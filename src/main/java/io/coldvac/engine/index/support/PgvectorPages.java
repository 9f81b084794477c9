package io.coldvac.engine.index.support;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.page.Fork;
import java.util.Optional;

/**
 * What the pages of pgvector's two index types have in common.
 *
 * <pre>
 * special space: 0 next page | 6 page id
 * metapage:      24 magic | 28 on-disk version
 * </pre>
 */
public record PgvectorPages(String method, int magic, int pageId) {
    public static final int KNOWN_VERSION = 1;

    private static final int SPECIAL = Page.BYTES - 8;
    private static final int MAGIC = 24;
    private static final int VERSION = 28;

    /** The index's on-disk version, if it is another than the one that we know. */
    public Optional<Integer> unknownVersion(Fork fork) {
        return Optional.of(Pages.readMetapage(fork, this::version)).filter(version -> version != KNOWN_VERSION);
    }

    /** Goes by the first page of a file alone. */
    public boolean isMetapage(Page page) {
        return page.i32(MAGIC) == magic;
    }

    private int version(Page metapage) {
        Pages.require(isMetapage(metapage), "this is not the metapage of an " + method + " index");
        return metapage.i32(VERSION);
    }

    public void checkMetapage(Page page) {
        Pages.require(version(page) == KNOWN_VERSION, "the index has an unknown on-disk version");
        Pages.checkSpecial(page, SPECIAL, pageId, "pgvector " + method);
    }

    /** False for the metapage, and for the zeros that a crash leaves of a new page. Also checks the special space. */
    public boolean holdsItems(int block, Page page, int blocks) {
        if (block == Pages.METAPAGE || page.isNew()) {
            return false;
        }
        Pages.checkSpecial(page, SPECIAL, pageId, "pgvector " + method);
        Pages.checkLink(next(page), Pages.INVALID_BLOCK, blocks, "the link to the next page");
        return true;
    }

    public static int next(Page page) {
        return page.i32(SPECIAL);
    }
}
