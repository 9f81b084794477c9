package io.coldvac.engine.page;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.io.ChannelFile;
import io.coldvac.engine.io.StorageFile;
import io.coldvac.engine.log.Batch;
import io.coldvac.engine.log.Journal;
import io.coldvac.engine.log.PageDelta;
import io.coldvac.engine.work.IoCounters;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Counts what would be written, and lets later reads see the changes all the same. Those that may be read again are
 * kept as deltas in a temporary file outside the image, so memory grows only by eight bytes for each page.
 */
final class DryRun implements ChangeSink {
    /** What a page image costs in WAL besides its bytes: the block reference and a share of the headers. */
    private static final int WAL_BYTES_PER_PAGE = 40;

    /** A kept delta starts with the position of the page's previous one, and its own length. */
    private static final int LINK_BYTES = 12;

    private final PageStore store;
    private final boolean wal;
    private final IoCounters io;
    private final Map<Fork, Overlay> overlays = new ConcurrentHashMap<>();
    private @Nullable StorageFile file;

    /** Position 0 stands for no delta. */
    private long end = 1;

    /** The state of one fork: its real length, and each page's newest delta. */
    private static final class Overlay {
        final int realBlocks;
        final Map<Integer, long[]> newestByRun = new ConcurrentHashMap<>();

        Overlay(Fork fork) {
            realBlocks = fork.blocks();
        }

        long[] run(int block) {
            return newestByRun.computeIfAbsent(block / ScanOptions.RUN_BLOCKS, _ -> new long[ScanOptions.RUN_BLOCKS]);
        }
    }

    DryRun(PageStore store, boolean wal) {
        this.store = store;
        this.wal = wal;
        this.io = store.control().io();
    }

    @Override
    public boolean wantsDeltas(Fork fork) {
        return true;
    }

    /** A dry run foretells the real run's refusals too. */
    @Override
    public boolean refusesSharedFiles() {
        return true;
    }

    /** A fork with changes has to stay open, or they would be forgotten while it is in use. */
    @Override
    public boolean isDurable(Fork fork) {
        return false;
    }

    @Override
    public boolean release(Fork fork) {
        overlays.remove(fork);
        return true;
    }

    @Override
    public void extend(Fork fork, int blocks) {
        overlays.computeIfAbsent(fork, Overlay::new);
    }

    @Override
    public void enqueue(Change change) {
        try {
            count(change.batch());
            Fork fork = change.fork();
            RunBuffer buffer = change.buffer();
            if (fork != null
                    && buffer != null
                    && (fork.hasRereads() || change.batch().isAtomic())) {
                keep(overlays.computeIfAbsent(fork, Overlay::new), buffer.delta);
            }
        } catch (IOException e) {
            throw ColdvacException.io("write", "the dry run's temporary file (in java.io.tmpdir)", e);
        } finally {
            store.releaseBuffer(change);
        }
    }

    private void count(Batch batch) {
        io.bytesWritten.add((long) batch.count() * Page.BYTES);
        PageDelta delta = batch.delta();
        if (wal && batch.relation().logged()) {
            for (int i = 0; i < batch.count(); i++) {
                int hole = batch.forkType() == ForkType.MAIN ? batch.page(i).gapBytes() : 0;
                io.walBytes.add(WAL_BYTES_PER_PAGE + Page.BYTES - hole);
            }
        } else if (delta != null) {
            io.journalBytes.add(Journal.RECORD_HEADER_BYTES + delta.length());
        }
    }

    private synchronized void keep(Overlay overlay, PageDelta delta) throws IOException {
        ByteBuffer out = ByteBuffer.allocate(delta.length() + LINK_BYTES * ScanOptions.RUN_BLOCKS);
        for (int at = 0; at < delta.length(); ) {
            PageDelta.Entry entry = new PageDelta.Entry(delta.bytes(), at);
            long[] newest = overlay.run(entry.block());
            int slot = entry.block() % ScanOptions.RUN_BLOCKS;
            long previous = entry.isImage() ? 0 : newest[slot];
            newest[slot] = end + out.position();
            out.putLong(previous).putInt(entry.end() - at).put(delta.bytes(), at, entry.end() - at);
            at = entry.end();
        }
        file().write(MemorySegment.ofBuffer(out.flip()), end);
        end += out.limit();
    }

    private synchronized StorageFile file() throws IOException {
        if (file == null) {
            file = new ChannelFile(FileChannel.open(
                    Files.createTempFile("coldvac-dry-run", null),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE));
        }
        return file;
    }

    @Override
    public void read(Fork fork, int block, MemorySegment target, long changedBy) {
        Overlay overlay = overlays.get(fork);
        int count = (int) (target.byteSize() / Page.BYTES);
        long realBytes =
                (long) (overlay == null ? count : Math.clamp((long) overlay.realBlocks - block, 0, count)) * Page.BYTES;
        fork.segments.read(block, target.asSlice(0, realBytes));
        target.asSlice(realBytes).fill((byte) 0);
        for (int i = 0; changedBy >= 0 && overlay != null && i < count; i++) {
            Page page = new Page(target.asSlice((long) i * Page.BYTES, Page.BYTES));
            try {
                replay(overlay.run(block)[(block + i) % ScanOptions.RUN_BLOCKS], page);
            } catch (IOException e) {
                throw ColdvacException.io("read", "the dry run's temporary file (in java.io.tmpdir)", e);
            }
        }
    }

    private void replay(long newest, Page page) throws IOException {
        Deque<byte[]> deltas = new ArrayDeque<>();
        for (long position = newest; position != 0; ) {
            ByteBuffer link = ByteBuffer.allocate(LINK_BYTES);
            file().read(MemorySegment.ofBuffer(link), position);
            deltas.addFirst(new byte[link.getInt(8)]);
            file().read(MemorySegment.ofArray(deltas.getFirst()), position + LINK_BYTES);
            position = link.getLong(0);
        }
        for (byte[] delta : deltas) {
            if (!new PageDelta.Entry(delta, 0).applyTo(page)) {
                throw new ColdvacException(
                        ErrorCode.IMAGE_CHANGED,
                        "The image changed during the dry run. Stop whatever writes to it, and try again.");
            }
        }
    }

    @Override
    public synchronized void close() {
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            throw ColdvacException.io("close", "the dry run's temporary file", e);
        }
    }
}
