package io.coldvac.engine.page;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.log.Batch;
import io.coldvac.engine.log.RunBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * Random access to one fork, for one thread, with changes that span pages. Consecutive changes share a batch while
 * they fit, and a page that ends up as it was is not written.
 */
public final class PageEditor implements AutoCloseable {
    /** The cache at its largest, its window and the originals. */
    static final long MOST_BYTES = (long) PageCache.MOST_PAGES * Page.BYTES + 2 * RunBuffer.BYTES;

    private final EditPass pass;
    private final PageCache cache;

    /** The open batch: its pages, and in the same slots what they were before it. */
    private final PageCache.Entry[] edited = new PageCache.Entry[Batch.MAX_ATOMIC_PAGES];

    private final RunBuffer originals = RunBuffer.take();
    private final Map<Integer, Consumer<Page>> sharedEdits = new TreeMap<>();
    private int count;
    private boolean closed;

    PageEditor(EditPass pass) {
        this.pass = pass;
        this.cache = new PageCache(pass);
    }

    /** Ends the last atomic change, and starts one of at most {@code maxPages}. */
    public void begin(int maxPages) {
        if (count + sharedEdits.size() + maxPages > Batch.MAX_ATOMIC_PAGES) {
            finish();
        }
    }

    /** The page, not to be changed. The view lasts until another page is asked for. */
    public Page read(int block) {
        return cache.get(block).page;
    }

    /** The page, to be changed as part of the current change. The view lasts until the next {@link #begin}. */
    public Page edit(int block) {
        PageCache.Entry entry = cache.get(block);
        if (!entry.isPinned()) {
            join(entry).copyFrom(entry.page);
        }
        return entry.page;
    }

    /** As {@link #edit}, but the page starts as zeros and its old bytes are not read, so they may be damaged. */
    public Page replace(int block) {
        Objects.checkIndex(block, pass.fork.blocks());
        PageCache.Entry entry = cache.blank(block);
        (entry.isPinned() ? originals.page(entry.slot) : join(entry)).clear();
        return entry.page;
    }

    /**
     * Changes a page that other parts of the pass change too, as part of the current change. That is done only when the
     * batch is committed, so its outcome must not depend on the order of the parts. The pass may use the page in no
     * other way.
     */
    public void editShared(int block, Consumer<Page> edit) {
        sharedEdits.merge(block, edit, Consumer::andThen);
    }

    /** Adds the page to the open batch, and returns the place for its original. */
    private Page join(PageCache.Entry entry) {
        if (count == edited.length) {
            throw new IllegalStateException("a change has more pages than it announced");
        }
        entry.slot = count;
        edited[count] = entry;
        return originals.page(count++);
    }

    /** Announces blocks that will be read in about this order, so that reads can be combined, and slow ones overlap. */
    public void prefetch(int[] blocks) {
        cache.announce(blocks.clone());
    }

    /** Commits all changes so far. */
    public void finish() {
        int changed = sharedEdits.isEmpty() ? enqueue() : enqueueWithSharedPages();
        if (changed > 0) {
            pass.store.sink().flush(false);
        }
        cache.charge(changed);
    }

    /** Other parts see the new pages only once the batch has its place before theirs, and never if an edit throws. */
    private int enqueueWithSharedPages() {
        synchronized (pass) {
            Map<Integer, Page> pages = new TreeMap<>();
            sharedEdits.forEach((block, edit) -> {
                Page before = pass.committed(block);
                PageCache.Entry entry = cache.blank(block);
                entry.page.copyFrom(before);
                join(entry).copyFrom(before);
                edit.accept(entry.page);
                pages.put(block, entry.page);
            });
            sharedEdits.clear();
            int changed = enqueue();
            pages.forEach((block, page) -> pass.committed(block).copyFrom(page));
            return changed;
        }
    }

    /** Closes the open batch, and returns how many of its pages differ. */
    private int enqueue() {
        long[] blocksAndSlots = new long[count];
        int changed = 0;
        for (int slot = 0; slot < count; slot++) {
            edited[slot].slot = PageCache.Entry.UNPINNED;
            if (!edited[slot].page.hasSameBytes(originals.page(slot))) {
                blocksAndSlots[changed++] = (long) edited[slot].block << Integer.SIZE | slot;
            }
        }
        count = 0;
        if (changed > 0) {
            Arrays.sort(blocksAndSlots, 0, changed);
            int[] blocks = new int[changed];
            Page[] pages = new Page[changed];
            for (int i = 0; i < changed; i++) {
                PageCache.Entry entry = edited[(int) blocksAndSlots[i]];
                blocks[i] = entry.block;
                pages[i] = entry.page;
                cache.noteCommitted(entry.block);
            }
            pass.store.enqueue(pass.fork, true, blocks, pages);
        }
        return changed;
    }

    /** Drops what {@link #finish} has not committed. */
    @Override
    public void close() {
        if (!closed) {
            closed = true;
            count = 0;
            sharedEdits.clear();
            cache.close();
            originals.giveBack();
        }
    }
}
