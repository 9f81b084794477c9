package io.coldvac.engine.page;

import static java.util.Objects.requireNonNull;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.io.StorageFile;
import io.coldvac.engine.kernel.PageChecksum;
import io.coldvac.engine.relation.Segments;
import io.coldvac.engine.work.WorkControl;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A fork that one thread writes into new files, which nothing refers to yet, so that it needs no log. Pages are
 * gathered into runs. One that comes after its run has gone costs a write of its own.
 */
public final class NewFork implements AutoCloseable {
    private static final int RUN_BLOCKS = ScanOptions.RUN_BLOCKS;

    /**
     * Where and how the pages are stored.
     *
     * @param segmentPath names the file of each segment, which must not exist
     * @param like the file whose owner and mode the new ones take
     * @param lsn what every initialised page is stamped with; 0 leaves a copied page its own
     */
    public record Destination(
            Storage storage, ControlFile controlFile, IntFunction<Path> segmentPath, Path like, long lsn) {}

    private final @Nullable Destination destination;
    private final WorkControl control;
    private final List<StorageFile> files = new ArrayList<>();

    /** The run that is being gathered, and one page more for those that come late. */
    private final MemorySegment memory;

    private final Page[] pages;
    private int runStart;
    private int blocks;

    private NewFork(@Nullable Destination destination, WorkControl control) {
        this.destination = destination;
        this.control = control;
        pages = new Page[destination == null ? 0 : RUN_BLOCKS + 1];
        memory = Arena.ofAuto().allocate((long) pages.length * Page.BYTES, Page.BYTES);
        Arrays.setAll(pages, slot -> new Page(slots(slot, 1)));
    }

    public static NewFork writing(Destination destination, WorkControl control) {
        return new NewFork(destination, control);
    }

    /** Only counts the blocks. */
    public static NewFork discarding(WorkControl control) {
        return new NewFork(null, control);
    }

    /** If false, a writer need not fill the pages that it puts. */
    public boolean keepsPages() {
        return destination != null;
    }

    public WorkControl control() {
        return control;
    }

    public int blocks() {
        return blocks;
    }

    /** Adds a block, which stays all zero unless it is put. */
    public int reserve() {
        return blocks++;
    }

    /** Stores a copy of the page in a block that has been reserved. */
    public void put(int block, Page page) {
        if (destination == null) {
            return;
        }
        while (block >= runStart + RUN_BLOCKS) {
            writeRun();
        }
        int slot = block < runStart ? RUN_BLOCKS : block - runStart;
        Page copy = pages[slot];
        copy.copyFrom(page);
        if (!copy.isNew()) {
            if (destination.lsn() != 0) {
                copy.setLsn(destination.lsn());
            }
            copy.setChecksum(destination.controlFile().hasChecksums() ? PageChecksum.compute(copy, block) : 0);
        }
        if (block < runStart) {
            write(block, copy.bytes());
        }
    }

    /** Writes what is left, and makes the files' contents durable. Their directory is the caller's to sync. */
    public void finish() {
        while (destination != null && runStart < blocks) {
            writeRun();
        }
        for (int segment = 0; segment < files.size(); segment++) {
            try {
                files.get(segment).sync();
                control.io().syncs.increment();
            } catch (IOException e) {
                throw failure("fsync", segment, e);
            }
        }
    }

    private void writeRun() {
        int count = Math.min(RUN_BLOCKS, blocks - runStart);
        MemorySegment run = slots(0, count);
        write(runStart, run);
        run.fill((byte) 0);
        runStart += count;
    }

    private MemorySegment slots(int first, int count) {
        return memory.asSlice((long) first * Page.BYTES, (long) count * Page.BYTES);
    }

    private void write(int firstBlock, MemorySegment source) {
        Destination to = requireNonNull(destination);
        int segmentBlocks = to.controlFile().segmentBlocks();
        control.guardWrite();
        for (long done = 0; done < source.byteSize(); ) {
            int block = firstBlock + (int) (done / Page.BYTES);
            int segment = block / segmentBlocks;
            long position = (long) (block % segmentBlocks) * Page.BYTES;
            long bytes = Math.min(source.byteSize() - done, (long) segmentBlocks * Page.BYTES - position);
            try {
                if (segment == files.size()) {
                    files.add(to.storage().create(to.segmentPath().apply(segment), to.like()));
                }
                files.get(segment).write(source.asSlice(done, bytes), position);
            } catch (IOException e) {
                throw failure("write", segment, e);
            }
            done += bytes;
        }
        control.io().writes.increment();
        control.io().bytesWritten.add(source.byteSize());
        control.charge(0, (int) (source.byteSize() / Page.BYTES));
    }

    private ColdvacException failure(String action, int segment, IOException cause) {
        return ColdvacException.io(
                action, requireNonNull(destination).segmentPath().apply(segment), cause);
    }

    /** Leaves the files where they are, finished or not. */
    @Override
    public void close() {
        files.forEach(Segments::closeQuietly);
        files.clear();
    }
}
