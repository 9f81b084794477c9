package io.coldvac.engine.index.spgist;

import io.coldvac.engine.format.LinePointer;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.support.IndexTuple;
import io.coldvac.engine.index.support.Pages;
import io.coldvac.engine.index.support.TidBatch;
import java.util.Arrays;

/** The live tuples of a leaf page and their chains. One instance serves one thread. */
final class LeafChains {
    private static final int NOT_LIVE = -1;

    private final TidBatch batch;
    /** By offset number: the tuple's place in the batch, or {@link #NOT_LIVE}. */
    private final int[] places = new int[SpGistPage.MAX_ITEMS + 1];

    private final int[] nexts = new int[SpGistPage.MAX_ITEMS + 1];
    private final boolean[] followsAnother = new boolean[SpGistPage.MAX_ITEMS + 1];

    LeafChains(TidBatch batch) {
        this.batch = batch;
    }

    /** Fills the batch, and checks that every live tuple is in just one chain. */
    void collect(Page page, boolean isRoot) {
        int last = page.maxOffset();
        int upper = page.upper();
        long[] tids = batch.tids();
        int count = 0;
        Arrays.fill(followsAnother, 0, last + 1, false);
        for (int offset = 1; offset <= last; offset++) {
            int start =
                    Page.checkItem(offset, page.linePointer(offset), SpGistPage.STUB_BYTES, upper, SpGistPage.SPECIAL);
            places[offset] = NOT_LIVE;
            if (SpGistPage.state(page, start) == SpGistPage.LIVE) {
                int next = SpGistPage.next(page, start);
                if (next > last || (next != 0 && (isRoot || followsAnother[next]))) {
                    throw IndexTuple.malformed(offset, "an impossible link to the next tuple");
                }
                followsAnother[next] = true;
                nexts[offset] = next;
                places[offset] = count;
                tids[count++] = IndexTuple.tid(page.i64(start + SpGistPage.POINTER));
            }
        }
        batch.setCount(count);
        Pages.require(!isRoot || count == last, "a root that is a leaf holds a tuple that is not live");
        Pages.require(countChained(last) == count, "some tuples are chained in a circle");
    }

    /** No tuple follows two others and none follows a head, so each walk ends. */
    private int countChained(int last) {
        int chained = 0;
        for (int head = 1; head <= last; head++) {
            for (int offset = isHead(head) ? head : 0; offset != 0; offset = nexts[offset]) {
                Pages.require(places[offset] != NOT_LIVE, "a chain leads to a tuple that is not live");
                chained++;
            }
        }
        return chained;
    }

    private boolean isHead(int offset) {
        return places[offset] != NOT_LIVE && !followsAnother[offset];
    }

    /** Gives each tuple that the batch does not know to be dead the TID that it has there. */
    void storeLive(Page page) {
        for (int offset = 1, last = page.maxOffset(); offset <= last; offset++) {
            if (places[offset] != NOT_LIVE && !batch.isDead(places[offset])) {
                int start = LinePointer.offset(page.linePointer(offset));
                page.putTid(start + SpGistPage.POINTER, batch.tids()[places[offset]]);
            }
        }
    }

    /** Removes the tuples that the batch knows to be dead. The page is to be counted and compacted afterwards. */
    void removeDead(Page page) {
        for (int head = 1, last = page.maxOffset(); head <= last; head++) {
            if (isHead(head)) {
                removeDeadInChain(page, head);
            }
        }
    }

    private void removeDeadInChain(Page page, int head) {
        int survivor = batch.isDead(places[head]) ? 0 : head;
        for (int offset = nexts[head]; offset != 0; offset = nexts[offset]) {
            if (batch.isDead(places[offset])) {
                SpGistPage.replaceWithStub(page, offset, SpGistPage.PLACEHOLDER);
            } else if (survivor == 0) {
                int formerHead = page.linePointer(head);
                page.setLinePointer(head, page.linePointer(offset));
                page.setLinePointer(offset, formerHead);
                SpGistPage.replaceWithStub(page, offset, SpGistPage.PLACEHOLDER);
                survivor = head;
            } else {
                link(page, survivor, offset);
                survivor = offset;
            }
        }
        if (survivor == 0) {
            SpGistPage.replaceWithStub(page, head, SpGistPage.DEAD);
        } else {
            link(page, survivor, 0);
        }
    }

    private static void link(Page page, int from, int to) {
        SpGistPage.setNext(page, LinePointer.offset(page.linePointer(from)), to);
    }
}
