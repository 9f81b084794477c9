package io.coldvac.engine.page;

import io.coldvac.engine.edit.PageWatch;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.Bits;
import io.coldvac.engine.format.CorruptPageException;
import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.kernel.PageChecksum;
import io.coldvac.engine.log.RedoLog;
import io.coldvac.engine.log.Target;
import io.coldvac.engine.relation.RelationFile;
import io.coldvac.engine.relation.Segments;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicLongArray;

/** One fork of a relation, opened through a {@link PageStore}. Reads see every change committed to it. */
public final class Fork implements AutoCloseable {
    final Segments segments;
    final Target target;
    final RedoLog log;

    private final PageStore store;
    private volatile int blocks;

    /** For each run, the blocks whose newest version may not be durable in place. */
    private volatile AtomicLongArray written;

    private volatile boolean prefersCache;

    /** Guarded by the store. */
    int users;

    Fork(PageStore store, RelationFile relation, ForkType type, Segments segments) {
        this.store = store;
        this.segments = segments;
        this.blocks = segments.measure(store.sink().refusesSharedFiles());
        this.target = new Target(relation, type, segments, blocks);
        this.log = store.sink().logOf(relation);
        this.written = new AtomicLongArray(runsOf(blocks));
    }

    static int runsOf(int blocks) {
        return Math.ceilDiv(blocks, ScanOptions.RUN_BLOCKS);
    }

    public int blocks() {
        return blocks;
    }

    public ForkType type() {
        return target.type;
    }

    public RelationFile relation() {
        return target.relation;
    }

    /** Whether the log stamps the pages, as WAL does. Standbys then replay them. */
    public boolean getsLsns() {
        return log.assignsLsns();
    }

    /** Promises that no page changed by a scan is read again, so that a dry run need not remember those changes. */
    public void expectNoRereads() {
        target.rereads = false;
    }

    /** Says that many pages will be read again one at a time, so scans had better leave them in the system's cache. */
    public void expectScatteredReads() {
        prefersCache = true;
    }

    boolean prefersCache() {
        return prefersCache;
    }

    /** Reads one page and checks it. */
    public void read(int block, Page into) {
        read(block, into, target.lastSequence);
    }

    /** The same for a page that no batch after {@code sequence} has changed. */
    void read(int block, Page into, long sequence) {
        if (block < 0 || block >= blocks) {
            throw corrupt(block, "the block is referred to, but the relation has only " + blocks);
        }
        readRaw(block, into.bytes(), sequence);
        check(block, into);
    }

    /** Reads adjacent pages of one run, which no batch after {@code sequence} has changed. */
    void readRaw(int block, MemorySegment into, long sequence) {
        int count = (int) (into.byteSize() / Page.BYTES);
        boolean changed = (writtenIn(block / ScanOptions.RUN_BLOCKS) >>> block & Bits.lowest(count)) != 0;
        store.sink().read(target, block, into, changed ? sequence : -1);
    }

    /** Throws unless the page is all zero, or has a good checksum and header. */
    void check(int block, Page page) {
        check(block, page, store.hasChecksums() ? PageChecksum.hash(page) : 0);
    }

    /** The same, and starts the watch. */
    void checkAndWatch(int block, Page page, PageWatch watch) {
        if (store.hasChecksums()) {
            check(block, page, watch.hashAndStart(page));
        } else {
            watch.start(page);
            check(block, page);
        }
    }

    private void check(int block, Page page, int hash) {
        if (store.hasChecksums() && !page.isNew()) {
            int computed = PageChecksum.fold(hash, block);
            if (computed != page.checksum()) {
                throw damage(
                        ErrorCode.CHECKSUM_MISMATCH,
                        block,
                        "the checksum is " + page.checksum() + " but should be " + computed);
            }
        }
        try {
            page.checkHeader();
        } catch (CorruptPageException e) {
            throw corrupt(block, String.valueOf(e.getMessage()));
        }
        if (type() == ForkType.MAIN
                && relation().logged()
                && Long.compareUnsigned(page.lsn(), store.highestLsn()) > 0) {
            throw corrupt(
                    block,
                    "the page's LSN lies past the end of WAL, so the cluster was not really shut down cleanly or the file is from another time");
        }
    }

    /** The error for a damaged page. {@code what} is a clause without a full stop. */
    public ColdvacException corrupt(int block, String what) {
        return damage(ErrorCode.CORRUPT_PAGE, block, what);
    }

    /** Damage of any kind, with the relation, the file and the block. */
    public ColdvacException damage(ErrorCode code, int block, String what) {
        int segment = segments.segmentOf(Math.clamp(block, 0, Math.max(0, blocks - 1)));
        return ColdvacException.damage(
                code, relation().name(), segments.name(segment), Integer.toUnsignedLong(block), what);
    }

    void setBlocks(int newBlocks) {
        AtomicLongArray old = written;
        if (runsOf(newBlocks) > old.length()) {
            AtomicLongArray grown = new AtomicLongArray(runsOf(newBlocks));
            for (int run = 0; run < old.length(); run++) {
                grown.set(run, old.get(run));
            }
            written = grown;
        }
        blocks = newBlocks;
    }

    long writtenIn(int run) {
        return written.get(run);
    }

    void markWritten(int run, long mask) {
        written.accumulateAndGet(run, mask, (a, b) -> a | b);
    }

    void forgetWritten() {
        written = new AtomicLongArray(written.length());
    }

    /** Whether a batch was committed to the fork. One that was closed and opened again may have forgotten that. */
    public boolean wasChanged() {
        return lastSequence() > 0;
    }

    /** The sequence number of the last batch committed to this fork. */
    long lastSequence() {
        return target.lastSequence;
    }

    @Override
    public void close() {
        store.release(this);
    }
}
