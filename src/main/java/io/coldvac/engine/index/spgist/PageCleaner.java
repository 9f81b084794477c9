package io.coldvac.engine.index.spgist;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.support.TidBatch;
import java.util.function.IntPredicate;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** Takes the dead tuples and the needless stubs out of one page after another. One instance serves one thread. */
final class PageCleaner {
    private final TidBatch batch;
    private final LeafChains chains;
    private final IntPredicate isOld;

    /** {@code isOld} says whether a redirect with this XID may go. */
    PageCleaner(TidBatch batch, IntPredicate isOld) {
        this.batch = batch;
        this.chains = new LeafChains(batch);
        this.isOld = isOld;
    }

    /** Returns whether the page changed. {@code findDead} marks the dead ones in the batch, and counts them. */
    boolean clean(int block, Page page, ToIntFunction<LeafChains> findDead) {
        if (page.maxOffset() == 0) {
            return false;
        }
        boolean isRoot = SpGistPage.isRoot(block);
        boolean hasDead = false;
        if (SpGistPage.isLeaf(page)) {
            chains.collect(page, isRoot);
            hasDead = findDead.applyAsInt(chains) > 0;
        }
        if (hasDead && isRoot) {
            int[] offsets = IntStream.rangeClosed(1, batch.count())
                    .filter(offset -> batch.isDead(offset - 1))
                    .toArray();
            batch.compactor().deleteItems(page, offsets, offsets.length);
            return true;
        }
        if (hasDead) {
            chains.removeDead(page);
        }
        boolean hasStubs = SpGistPage.redirects(page) + SpGistPage.placeholders(page) > 0;
        boolean changed = (hasDead || hasStubs) && (retireStubs(page) || hasDead);
        if (changed) {
            batch.compactor().compact(page);
        }
        return changed;
    }

    /** Turns old redirects into placeholders, drops those at the end, and returns whether there were any. */
    private boolean retireStubs(Page page) {
        int last = page.maxOffset();
        int lastNeeded = 0;
        int redirects = 0;
        int placeholders = 0;
        boolean retired = false;
        for (int offset = 1; offset <= last; offset++) {
            int start = page.item(offset, SpGistPage.STUB_BYTES);
            int state = SpGistPage.state(page, start);
            if (state == SpGistPage.REDIRECT && isOld.test(SpGistPage.redirectXid(page, start))) {
                state = SpGistPage.PLACEHOLDER;
                SpGistPage.replaceWithStub(page, offset, state);
                retired = true;
            }
            redirects += state == SpGistPage.REDIRECT ? 1 : 0;
            placeholders += state == SpGistPage.PLACEHOLDER ? 1 : 0;
            lastNeeded = state == SpGistPage.PLACEHOLDER ? lastNeeded : offset;
        }
        placeholders -= last - lastNeeded;
        boolean recounted = redirects != SpGistPage.redirects(page) || placeholders != SpGistPage.placeholders(page);
        page.setMaxOffset(lastNeeded);
        SpGistPage.setCounts(page, redirects, placeholders);
        return retired || recounted || lastNeeded < last;
    }
}
