package io.coldvac.index.hash;

import io.coldvac.format.Page;
import io.coldvac.format.PageCompactor;
import io.coldvac.index.IndexReader;
import io.coldvac.index.support.IndexEditor;
import io.coldvac.index.support.Pages;
import io.coldvac.index.support.TidBatch;
import io.coldvac.tid.DeadTids;
import java.util.Arrays;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;

/** The structural pass over a hash index. It reads only the buckets that it changes. */
final class BucketSqueeze {
    /** A page, its two neighbours, the page that takes its entries, a bitmap and the metapage. */
    private static final int PAGES_CHANGED = 6;

    private final IndexEditor editor;
    private final HashMeta meta;
    private final HashChains chains;
    private final boolean[] unfiltered;
    private final DeadTids dead;
    private final TidBatch batch = new TidBatch(HashPage.CAPACITY);
    private final PageCompactor compactor = new PageCompactor();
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

    void run() {
        // Every chain is checked before the first is changed.
        IntStream.Builder upcoming = IntStream.builder();
        forEachChainWithWork((chain, _) -> Arrays.stream(chain).forEach(upcoming));
        editor.prefetch(upcoming.build().toArray());
        forEachChainWithWork(this::vacuumBucket);
        for (int block = 0; block < unfiltered.length; block++) {
            if (unfiltered[block]) {
                editor.begin(1);
                edit(block);
            }
        }
    }

    private void forEachChainWithWork(ObjIntConsumer<int[]> action) {
        chains.rewind();
        IndexReader.Faults refuse = (block, what) -> {
            throw editor.corrupt(block, what);
        };
        for (int bucket = 0; bucket <= meta.maxBucket(); bucket++) {
            int[] chain = chains.follow(meta.bucketBlock(bucket), refuse);
            if (hasCopies(chain) || pagesNeeded(chain) < chain.length || unfiltered[chain[chain.length - 1]]) {
                action.accept(chain, bucket);
            }
        }
    }

    private boolean hasCopies(int[] chain) {
        return chains.kinds().get(chain[0]) == HashChains.Kind.BUCKET_AFTER_SPLIT;
    }

    private int pagesNeeded(int[] chain) {
        long entries = 0;
        for (int block : chain) {
            entries += chains.count(block);
        }
        return (int) Math.max(1, Math.ceilDiv(entries, HashPage.CAPACITY));
    }

    private void vacuumBucket(int[] chain, int bucket) {
        if (hasCopies(chain)) {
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
        int needed = pagesNeeded(Arrays.copyOf(chain, length));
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
        editor.edit(meta.bitmapBlock(bit), bitmap -> {
            int at = Page.HEADER_BYTES + meta.bitInPage(bit) / 8;
            int mask = 1 << (bit % 8);
            Pages.require(
                    HashPage.has(bitmap, HashPage.BITMAP) && (bitmap.u8(at) & mask) != 0,
                    "an overflow page that is in use is not marked so in this bitmap");
            bitmap.putU8(at, bitmap.u8(at) & ~mask);
            Pages.coverData(bitmap, Page.HEADER_BYTES + meta.bitmapBytes());
        });
        if (Integer.compareUnsigned(bit, HashMeta.firstFree(editor.read(Pages.METAPAGE))) < 0) {
            HashMeta.setFirstFree(editor.edit(Pages.METAPAGE), bit);
        }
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
                HashPage.removeDead(page, batch, compactor);
            });
        }
        return editor.edit(block);
    }
}
