package io.coldvac.engine.index.hash;

import io.coldvac.engine.edit.PageCompactor;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.support.IndexEditor;
import io.coldvac.engine.index.support.Pages;
import io.coldvac.engine.index.support.TidBatch;
import io.coldvac.engine.tid.DeadTids;
import java.util.Arrays;
import java.util.stream.IntStream;

/** One part of the structural pass over a hash index. It reads only the buckets that it changes. */
final class BucketSqueeze {
    /** A page, its two neighbours, the page that takes its entries, a bitmap and the metapage. */
    private static final int PAGES_CHANGED = 6;

    private final IndexEditor editor;
    private final HashMeta meta;
    private final HashChains chains;
    private final boolean[] unfiltered;
    private final DeadTids dead;
    private final TidBatch batch = new TidBatch(HashPage.CAPACITY);
    private final PageCompactor compactor = batch.compactor();
    private long copiesRemoved;
    private int freed;

    /** {@code unfiltered} marks the pages on which the scan left dead entries. */
    BucketSqueeze(IndexEditor editor, HashMeta meta, HashChains chains, boolean[] unfiltered, DeadTids dead) {
        this.editor = editor;
        this.meta = meta;
        this.chains = chains;
        this.unfiltered = unfiltered;
        this.dead = dead;
    }

    int pagesFreed() {
        return freed;
    }

    /** The entries removed because a split had copied them to another bucket. */
    long copiesRemoved() {
        return copiesRemoved;
    }

    void squeeze(int[] buckets) {
        int[][] pages = new int[buckets.length][];
        Arrays.setAll(pages, i -> chains.checked(meta.bucketBlock(buckets[i])));
        editor.prefetch(Arrays.stream(pages).flatMapToInt(Arrays::stream).toArray());
        for (int i = 0; i < buckets.length; i++) {
            vacuumBucket(pages[i], buckets[i]);
        }
    }

    /** For the pages that keep dead entries after the squeeze, because no bucket reaches them. */
    void filter(int[] blocks) {
        for (int block : blocks) {
            editor.begin(1);
            edit(block);
        }
    }

    private void vacuumBucket(int[] chain, int bucket) {
        if (chains.hasCopies(chain)) {
            removeCopies(chain, bucket);
        }
        int length = 1;
        for (int i = 1; i < chain.length; i++) {
            if (chains.count(chain[i]) == 0) {
                editor.begin(PAGES_CHANGED);
                free(chain[i], chain[length - 1], bucket);
            } else {
                chain[length++] = chain[i];
            }
        }
        int needed = chains.pagesNeeded(Arrays.copyOf(chain, length));
        for (int front = 0; length > needed; ) {
            if (chains.count(chain[front]) == HashPage.CAPACITY) {
                front++;
            } else if (moveEntries(chain[length - 1], chain[front], bucket)) {
                length--;
                free(chain[length], chain[length - 1], bucket);
            }
        }
        if (unfiltered[chain[length - 1]]) {
            editor.begin(1);
            edit(chain[length - 1]);
        }
    }

    private void removeCopies(int[] chain, int bucket) {
        for (int block : chain) {
            checkBucket(block, bucket);
            editor.begin(1);
            Page page = edit(block);
            int[] copies = IntStream.rangeClosed(1, page.maxOffset())
                    .filter(offset -> meta.bucketOf(HashPage.hashKey(page, offset)) != bucket)
                    .toArray();
            editor.edit(block, _ -> compactor.deleteItems(page, copies, copies.length));
            chains.setCount(block, page.maxOffset());
            copiesRemoved += copies.length;
        }
        editor.begin(1);
        HashPage.clear(editor.edit(chain[0]), HashPage.NEEDS_SPLIT_CLEANUP);
        chains.kinds().set(chain[0], HashChains.Kind.BUCKET);
    }

    /** Begins a change, and moves as many entries as fit. If that empties the source, the change must free it. */
    private boolean moveEntries(int source, int target, int bucket) {
        checkBucket(source, bucket);
        checkBucket(target, bucket);
        editor.begin(PAGES_CHANGED);
        Page from = edit(source);
        int count = Math.min(from.maxOffset(), HashPage.CAPACITY - edit(target).maxOffset());
        editor.edit(target, page -> HashPage.moveLast(from, count, page));
        chains.setCount(source, from.maxOffset());
        chains.setCount(target, editor.read(target).maxOffset());
        if (from.maxOffset() > 0) {
            editor.edit(source, compactor::compact);
        }
        return from.maxOffset() == 0;
    }

    private void free(int block, int previous, int bucket) {
        checkBucket(block, bucket);
        checkBucket(previous, bucket);
        Page page = editor.edit(block);
        int next = HashPage.next(page);
        if (HashPage.previous(page) != previous
                || (next != Pages.INVALID_BLOCK && HashPage.previous(editor.read(next)) != block)) {
            throw editor.corrupt(block, "the links between this page and its neighbours do not match");
        }
        HashPage.setNext(editor.edit(previous), next);
        if (next != Pages.INVALID_BLOCK) {
            HashPage.setPrevious(editor.edit(next), previous);
        }
        HashPage.markUnused(page);
        clearBit(block);
        unfiltered[block] = false;
        chains.kinds().set(block, HashChains.Kind.UNUSED);
        freed++;
    }

    private void clearBit(int block) {
        int bit = meta.bitOf(block);
        if (bit < 0) {
            throw editor.corrupt(block, "an overflow page lies among the buckets");
        }
        editor.editShared(meta.bitmapBlock(bit), bitmap -> {
            int at = Page.HEADER_BYTES + meta.bitInPage(bit) / 8;
            int mask = 1 << (bit % 8);
            Pages.require(
                    HashPage.has(bitmap, HashPage.BITMAP) && (bitmap.u8(at) & mask) != 0,
                    "an overflow page that is in use is not marked so in this bitmap");
            bitmap.putU8(at, bitmap.u8(at) & ~mask);
            Pages.coverData(bitmap, Page.HEADER_BYTES + meta.bitmapBytes());
        });
        editor.editShared(Pages.METAPAGE, page -> {
            if (Integer.compareUnsigned(bit, HashMeta.firstFree(page)) < 0) {
                HashMeta.setFirstFree(page, bit);
            }
        });
    }

    private void checkBucket(int block, int bucket) {
        if (HashPage.bucket(editor.read(block)) != bucket) {
            throw editor.corrupt(block, "the page is in the chain of bucket " + bucket + " but belongs to another");
        }
    }

    /** The page for editing, rid of its dead entries. */
    private Page edit(int block) {
        if (unfiltered[block]) {
            unfiltered[block] = false;
            editor.edit(block, page -> {
                batch.collectTuples(page);
                batch.lookup(dead);
                HashPage.removeDead(page, batch);
            });
        }
        return editor.edit(block);
    }
}
