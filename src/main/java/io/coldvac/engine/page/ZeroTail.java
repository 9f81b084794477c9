package io.coldvac.engine.page;

import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.format.Page;

/**
 * The zero pages with which the server extends a relation. They are not logged, so a standby's file ends before them,
 * and a logged free space map that offered one would fail inserts after a promotion. A full-page image of the last of them makes
 * the standby's file as long as ours.
 */
public final class ZeroTail {
    private ZeroTail() {}

    /** To be called before pages of {@code map} are committed. It does nothing but for a free space map under WAL. */
    public static void logBefore(PageStore store, Fork map) {
        if (map.type() != ForkType.FREE_SPACE_MAP || !map.getsLsns()) {
            return;
        }
        try (Fork main = store.open(map.relation(), ForkType.MAIN)) {
            int last = main.blocks() - 1;
            // A page that this job has written needs nothing more, and reading it would wait for the log.
            if (last < 0 || (main.writtenIn(last / ScanOptions.RUN_BLOCKS) >>> last & 1) != 0) {
                return;
            }
            Page page = Page.allocate();
            main.readRaw(last, page.bytes(), main.lastSequence());
            if (page.hasSameBytes(Page.allocate())) {
                store.put(main, false, new int[] {last}, new Page[] {page});
            }
        }
    }
}
