package io.coldvac.engine.page;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.io.StorageFile;
import io.coldvac.engine.kernel.PageChecksum;
import io.coldvac.engine.log.RunBuffer;
import io.coldvac.engine.relation.Segments;
import io.coldvac.engine.work.WorkControl;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.ObjLongConsumer;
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
     * @param written hears of each write, with the file and the bytes. Making them durable is its business
     */
    public record Destination(
            Storage storage,
            ControlFile controlFile,
            IntFunction<Path> segmentPath,
            Path like,
            long lsn,
            ObjLongConsumer<Path> written) {}

    private final @Nullable Destination destination;
    private final WorkControl control;
    private final long mostBlocks;
    private final List<StorageFile> files = new ArrayList<>();

    /** The run that is being gathered, and a bit for each page that it has got. */
    private @Nullable RunBuffer run;

    private long gathered;
    private @Nullable Page latePage;
    private int runStart;
    private int blocks;

    private NewFork(@Nullable Destination destination, WorkControl control, long mostBlocks) {
        this.destination = destination;
        this.control = control;
        this.mostBlocks = mostBlocks;
    }

    public static NewFork writing(Destination destination, WorkControl control) {
        return writingAtMost(destination, control, Long.MAX_VALUE);
    }

    /** Once the fork is longer than {@code mostBlocks}, its blocks are only counted, and its files are of no use. */
    public static NewFork writingAtMost(Destination destination, WorkControl control, long mostBlocks) {
        return new NewFork(destination, control, mostBlocks);
    }

    /** Only counts the blocks. */
    public static NewFork discarding(WorkControl control) {
        return new NewFork(null, control, -1);
    }

    /** If false, a writer need not fill the pages that it puts. */
    public boolean keepsPages() {
        return blocks <= mostBlocks;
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
        if (!keepsPages()) {
            return;
        }
        Destination to = requireNonNull(destination);
        while (block >= runStart + RUN_BLOCKS) {
            writeRun();
        }
        Page copy = slotFor(block);
        copy.copyFrom(page);
        if (!copy.isNew()) {
            if (to.lsn() != 0) {
                copy.setLsn(to.lsn());
            }
            copy.setChecksum(to.controlFile().hasChecksums() ? PageChecksum.compute(copy, block) : 0);
        }
        if (block < runStart) {
            write(block, copy.bytes());
        }
    }

    private Page slotFor(int block) {
        if (block < runStart) {
            latePage = requireNonNullElseGet(latePage, Page::allocate);
            return latePage;
        }
        gathered |= 1L << (block - runStart);
        return run().page(block - runStart);
    }

    private RunBuffer run() {
        run = requireNonNullElseGet(run, RunBuffer::take);
        return run;
    }

    /** Writes what is left. */
    public void finish() {
        while (keepsPages() && runStart < blocks) {
            writeRun();
        }
    }

    private void writeRun() {
        int count = Math.min(RUN_BLOCKS, blocks - runStart);
        for (int slot = 0; slot < count; slot++) {
            if ((gathered >>> slot & 1) == 0) {
                run().page(slot).clear();
            }
        }
        write(runStart, run().slots(0, count));
        gathered = 0;
        runStart += count;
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
            Path path = to.segmentPath().apply(segment);
            try {
                if (segment == files.size()) {
                    files.add(to.storage().create(path, to.like()));
                }
                files.get(segment).write(source.asSlice(done, bytes), position);
            } catch (IOException e) {
                throw ColdvacException.io("write", path, e);
            }
            to.written().accept(path, bytes);
            done += bytes;
        }
        control.io().writes.increment();
        control.io().bytesWritten.add(source.byteSize());
        control.charge(0, (int) (source.byteSize() / Page.BYTES));
    }

    /** Leaves the files where they are, finished or not. */
    @Override
    public void close() {
        files.forEach(Segments::closeQuietly);
        files.clear();
        if (run != null) {
            run.giveBack();
            run = null;
        }
    }
}
