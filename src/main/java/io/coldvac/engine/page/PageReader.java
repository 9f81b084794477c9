package io.coldvac.engine.page;

import io.coldvac.engine.format.CorruptPageException;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.work.WorkControl;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * Reads the pages of a fork in any order, for one thread that follows links. While they come in the order of the file,
 * each read takes twice as many as the last.
 */
public final class PageReader {
    private static final int RUN_BLOCKS = ScanOptions.RUN_BLOCKS;

    /** A chain of leaves steps over the internal pages among them. */
    private static final int MAX_GAP_BLOCKS = 3;

    private final Fork fork;
    private final WorkControl control;
    private final MemorySegment memory = Arena.ofAuto().allocate((long) RUN_BLOCKS * Page.BYTES, Page.BYTES);
    private final Page[] pages = new Page[RUN_BLOCKS];
    private int first;
    private int count;
    private int ahead = 1;

    /** The pages of the window that have not been handed out, and so are as they were read. */
    private long fresh;

    private int lastBlock;

    public PageReader(Fork fork, WorkControl control) {
        this.control = control;
        this.fork = fork;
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
        int gap = block - first - count;
        ahead = gap >= 0 && gap <= MAX_GAP_BLOCKS ? Math.min(2 * ahead, RUN_BLOCKS) : 1;
        first = block;
        count = Math.min(ahead, Math.min(RUN_BLOCKS - block % RUN_BLOCKS, fork.blocks() - block));
        fresh = -1;
        fork.readRaw(block, memory.asSlice(0, (long) count * Page.BYTES), fork.lastSequence());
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
