package io.coldvac.engine.page;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.log.Batch;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A batch with what is needed to put it in place.
 *
 * @param buffer holds the batch's pages, and is released once they are written
 * @param slots where in the buffer each page is
 * @param fork null for the end of a table
 * @param oldBlocks the fork's length before a truncation
 * @param ordered whether it must wait for the fork's earlier changes. A scan's need not: its reads already have.
 */
@SuppressWarnings("ArrayRecordComponent")
record Change(
        Batch batch,
        @Nullable Fork fork,
        @Nullable RunBuffer buffer,
        int[] slots,
        int oldBlocks,
        boolean ordered,
        PageVisitor.@Nullable Receipt receipt) {
    Change(Batch batch, @Nullable Fork fork, @Nullable RunBuffer buffer, int[] slots, int oldBlocks, boolean ordered) {
        this(batch, fork, buffer, slots, oldBlocks, ordered, null);
    }

    static Change ofPages(Fork fork, boolean atomic, RunBuffer buffer, int[] blocks, int[] slots, boolean ordered) {
        Page[] pages = new Page[slots.length];
        Arrays.setAll(pages, i -> buffer.page(slots[i]));
        Batch batch = Batch.ofPages(fork.relation(), fork.type(), atomic, blocks, pages);
        if (buffer.delta.length() > 0) {
            batch.setDelta(buffer.delta);
        }
        return new Change(batch, fork, buffer, slots, 0, ordered);
    }

    /** The pages of one run that {@code changed} marks. */
    static Change ofRun(
            Fork fork, int firstBlock, RunBuffer buffer, long changed, PageVisitor.@Nullable Receipt receipt) {
        int[] slots = new int[Long.bitCount(changed)];
        int[] blocks = new int[slots.length];
        long left = changed;
        for (int i = 0; i < slots.length; i++, left &= left - 1) {
            slots[i] = Long.numberOfTrailingZeros(left);
            blocks[i] = firstBlock + slots[i];
        }
        Batch batch = ofPages(fork, false, buffer, blocks, slots, false).batch();
        return new Change(batch, fork, buffer, slots, 0, false, receipt);
    }

    /** How many pages from {@code index} on are adjacent both in the file and in the buffer. */
    int extentAt(int index) {
        int count = 1;
        while (index + count < slots.length
                && slots[index + count] == slots[index] + count
                && batch.block(index + count) == batch.block(index) + count) {
            count++;
        }
        return count;
    }
}
