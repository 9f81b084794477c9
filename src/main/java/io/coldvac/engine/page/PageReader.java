package io.coldvac.engine.page;

import io.coldvac.engine.format.CorruptPageException;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.work.WorkControl;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.BitSet;

/**
 * Reads the pages of a fork in any order, for one thread that follows links. The first page that is wanted of a run
 * brings in the whole run. So pages in the order of the file take few reads, and scattered ones mostly find the
 * system's cache filled, at the price of reading the fork once more at worst.
 */
public final class PageReader {
    private static final int RUN_BLOCKS = ScanOptions.RUN_BLOCKS;

    private final Fork fork;
    private final WorkControl control;
    private final MemorySegment memory;
    private final Page[] pages;
    private final BitSet runsRead = new BitSet();
    private int first;
    private int count;

    /** The pages of the window that have not been handed out, and so are as they were read. */
    private long fresh;

    private int lastBlock;

    public PageReader(Fork fork, WorkControl control) {
        this.control = control;
        this.fork = fork;
        pages = new Page[Math.min(RUN_BLOCKS, fork.blocks())];
        memory = Arena.ofAuto().allocate((long) pages.length * Page.BYTES, Page.BYTES);
        Arrays.setAll(pages, slot -> new Page(memory.asSlice((long) slot * Page.BYTES, Page.BYTES)));
    }

    public int blocks() {
        return fork.blocks();
    }

    /** A checked copy of the page, which the caller may change. It lasts until the next call. */
    public Page read(int block) {
        if (block < 0 || block >= fork.blocks()) {
            throw new CorruptPageException("a link leads to block " + Integer.toUnsignedString(block)
                    + ", in a relation of " + fork.blocks() + " blocks");
        }
        if (block < first || block >= first + count || (fresh >>> (block - first) & 1) == 0) {
            fill(block);
        }
        lastBlock = block;
        fresh &= ~(1L << (block - first));
        fork.check(block, pages[block - first]);
        return pages[block - first];
    }

    private void fill(int block) {
        int run = block / RUN_BLOCKS;
        first = runsRead.get(run) ? block : run * RUN_BLOCKS;
        count = runsRead.get(run) ? 1 : Math.min(RUN_BLOCKS, fork.blocks() - first);
        runsRead.set(run);
        fresh = -1;
        fork.readRaw(first, memory.asSlice(0, (long) count * Page.BYTES), fork.lastSequence());
        control.charge(count, 0);
    }

    /** Runs {@code work}, and lays a {@code CorruptPageException} from it to the page that was read last. */
    public void namingDamage(Runnable work) {
        try {
            work.run();
        } catch (CorruptPageException e) {
            throw fork.corrupt(lastBlock, String.valueOf(e.getMessage()));
        }
    }
}
