package io.coldvac.engine.log;

import static java.util.Objects.requireNonNull;

import io.coldvac.engine.format.Bits;
import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.relation.RelationFile;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One step in the log, from the worker that makes it until it is in place: changed pages of one fork, a truncation, or
 * the end of a table's changes.
 */
public final class Batch {
    /** The most pages of an atomic change, which must fit in one WAL record. */
    public static final int MAX_ATOMIC_PAGES = 32;

    /** What a batch does. */
    public enum Kind {
        PAGES,
        TRUNCATE,
        END_OF_TABLE
    }

    private final Kind kind;
    private final RelationFile relation;
    private final ForkType forkType;
    private final boolean atomic;
    private final int[] blocks;
    private final Page[] pages;
    private int truncateTo;
    private int oldBlocks;
    private @Nullable Target target;
    private @Nullable RunBuffer buffer;
    private int[] slots = {};
    private boolean scanned;
    private long hintedSlots;
    private BiConsumer<Integer, Page> doubtListener = (_, _) -> {};
    private RedoLog.@Nullable Entry entry;
    private long sequence;
    private long lsn;

    private Batch(Kind kind, RelationFile relation, ForkType forkType, boolean atomic, int[] blocks, Page[] pages) {
        this.kind = kind;
        this.relation = relation;
        this.forkType = forkType;
        this.atomic = atomic;
        this.blocks = blocks;
        this.pages = pages;
    }

    /** The arrays are kept, not copied. */
    public static Batch ofPages(RelationFile relation, ForkType forkType, boolean atomic, int[] blocks, Page[] pages) {
        if (blocks.length != pages.length || (atomic && blocks.length > MAX_ATOMIC_PAGES)) {
            throw new IllegalArgumentException(
                    "a batch of " + blocks.length + " blocks and " + pages.length + " pages");
        }
        return new Batch(Kind.PAGES, relation, forkType, atomic, blocks, pages);
    }

    /** The pages in these slots of a buffer, which the batch holds until they are in place. */
    public static Batch ofSlots(Target target, boolean atomic, RunBuffer buffer, int[] blocks, int[] slots) {
        Page[] pages = new Page[slots.length];
        Arrays.setAll(pages, i -> buffer.page(slots[i]));
        Batch batch = ofPages(target.relation, target.type, atomic, blocks, pages);
        batch.target = target;
        batch.buffer = buffer;
        batch.slots = slots;
        return batch;
    }

    /** The pages of one scanned run that {@code changed} marks. */
    public static Batch ofRun(Target target, int firstBlock, RunBuffer buffer, long changed) {
        int[] slots = new int[Long.bitCount(changed)];
        int[] blocks = new int[slots.length];
        long left = changed;
        for (int i = 0; i < slots.length; i++, left &= left - 1) {
            slots[i] = Bits.trailingZeros(left);
            blocks[i] = firstBlock + slots[i];
        }
        Batch batch = ofSlots(target, false, buffer, blocks, slots);
        batch.scanned = true;
        return batch;
    }

    /** Marks the slots of heap pages that got nothing but hints and PD_ALL_VISIBLE. */
    public Batch withHintsOnly(long slotMask) {
        hintedSlots = slotMask;
        return this;
    }

    public boolean hasHintsOnly(int index) {
        return hintedSlots != 0 && (hintedSlots >>> slots[index] & 1) != 0;
    }

    public static Batch ofTruncation(RelationFile relation, int blocks) {
        Batch batch = new Batch(Kind.TRUNCATE, relation, ForkType.MAIN, false, new int[0], new Page[0]);
        batch.truncateTo = blocks;
        return batch;
    }

    public static Batch ofTruncation(Target target, int oldBlocks, int blocks) {
        Batch batch = ofTruncation(target.relation, blocks);
        batch.target = target;
        batch.oldBlocks = oldBlocks;
        return batch;
    }

    public static Batch ofEndOfTable(RelationFile relation) {
        return new Batch(Kind.END_OF_TABLE, relation, ForkType.MAIN, false, new int[0], new Page[0]);
    }

    public Kind kind() {
        return kind;
    }

    public RelationFile relation() {
        return relation;
    }

    public ForkType forkType() {
        return forkType;
    }

    /** Whether the pages are sound only together. Otherwise each is sound once those before it are in place. */
    public boolean isAtomic() {
        return atomic;
    }

    public int count() {
        return blocks.length;
    }

    public int block(int index) {
        return blocks[index];
    }

    public Page page(int index) {
        return pages[index];
    }

    /** The fork's new length in blocks. */
    public int truncateTo() {
        return truncateTo;
    }

    /** The batch's place in the job's order, from 1. */
    public long sequence() {
        return sequence;
    }

    public void setSequence(long sequence) {
        this.sequence = sequence;
    }

    /** The fork's length before a truncation. */
    public int oldBlocks() {
        return oldBlocks;
    }

    /** Null for the end of a table. */
    public @Nullable Target target() {
        return target;
    }

    public @Nullable RunBuffer buffer() {
        return buffer;
    }

    /** Whether it must wait for the fork's earlier batches. A scan's need not: its reads already have. */
    public boolean isOrdered() {
        return !scanned;
    }

    /** The pages from {@code index} on that are adjacent both in the file and in the buffer. */
    public MemorySegment extentAt(int index) {
        int count = 1;
        while (index + count < slots.length
                && slots[index + count] == slots[index] + count
                && blocks[index + count] == blocks[index] + count) {
            count++;
        }
        return requireNonNull(buffer).slots(slots[index], count);
    }

    /** What a {@link DeltaLog} has made of the pages. */
    public PageDelta delta() {
        return kind == Kind.PAGES ? requireNonNull(buffer).delta : new PageDelta();
    }

    /** The encode step, for the thread that made the batch. */
    public Batch encodeFor(RedoLog log) {
        entry = log.encode(this);
        return this;
    }

    /** The ordered step. Returns the bytes that the log took. */
    public long append() throws IOException {
        return requireNonNull(entry, "the batch is not encoded").append();
    }

    /** Says that the log has stamped the pages, with LSNs up to this one, so their checksums are still to be set. */
    public void setLsn(long lsn) {
        this.lsn = lsn;
    }

    /** 0 unless the log has stamped the pages. */
    public long lsn() {
        return lsn;
    }

    /** The listener hears of each block and page if the batch fails to be put in place. Recovery may yet do so. */
    public void onDoubt(BiConsumer<Integer, Page> listener) {
        doubtListener = listener;
    }

    public void doubt() {
        for (int i = 0; i < blocks.length; i++) {
            doubtListener.accept(blocks[i], pages[i]);
        }
    }
}
