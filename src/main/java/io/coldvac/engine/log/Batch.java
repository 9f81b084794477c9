package io.coldvac.engine.log;

import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.relation.RelationFile;
import org.jspecify.annotations.Nullable;

/** One step in the log: changed pages of one fork, a truncation, or the end of a table's changes. */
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
    private final int truncateTo;
    private long sequence;
    private @Nullable PageDelta delta;

    private Batch(
            Kind kind,
            RelationFile relation,
            ForkType forkType,
            boolean atomic,
            int[] blocks,
            Page[] pages,
            int truncateTo) {
        this.kind = kind;
        this.relation = relation;
        this.forkType = forkType;
        this.atomic = atomic;
        this.blocks = blocks;
        this.pages = pages;
        this.truncateTo = truncateTo;
    }

    /** The arrays are kept, not copied. */
    public static Batch ofPages(RelationFile relation, ForkType forkType, boolean atomic, int[] blocks, Page[] pages) {
        if (blocks.length != pages.length || (atomic && blocks.length > MAX_ATOMIC_PAGES)) {
            throw new IllegalArgumentException(
                    "a batch of " + blocks.length + " blocks and " + pages.length + " pages");
        }
        return new Batch(Kind.PAGES, relation, forkType, atomic, blocks, pages, 0);
    }

    public static Batch ofTruncation(RelationFile relation, int blocks) {
        return new Batch(Kind.TRUNCATE, relation, ForkType.MAIN, false, new int[0], new Page[0], blocks);
    }

    public static Batch ofEndOfTable(RelationFile relation) {
        return new Batch(Kind.END_OF_TABLE, relation, ForkType.MAIN, false, new int[0], new Page[0], 0);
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

    /** The journal's description of the pages, if a worker has prepared it. */
    public @Nullable PageDelta delta() {
        return delta;
    }

    public void setDelta(PageDelta delta) {
        this.delta = delta;
    }
}
