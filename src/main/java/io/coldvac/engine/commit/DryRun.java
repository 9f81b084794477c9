package io.coldvac.engine.commit;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.io.ChannelFile;
import io.coldvac.engine.io.StorageFile;
import io.coldvac.engine.log.Batch;
import io.coldvac.engine.log.DeltaLog;
import io.coldvac.engine.log.Journal;
import io.coldvac.engine.log.PageDelta;
import io.coldvac.engine.log.RedoLog;
import io.coldvac.engine.log.RunBuffer;
import io.coldvac.engine.log.Target;
import io.coldvac.engine.relation.RelationFile;
import io.coldvac.engine.wal.PageRecords;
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
 * kept as deltas in a temporary file outside the data directory, so memory grows only by eight bytes for each page.
 */
public final class DryRun implements Sink, DeltaLog {
    /** A kept delta starts with the position of the page's previous one, and its own length. */
    private static final int LINK_BYTES = 12;

    private final BufferBudget buffers;
    private final @Nullable PageRecords wal;
    private final IoCounters io;
    private final Map<Target, Overlay> overlays = new ConcurrentHashMap<>();
    private @Nullable StorageFile file;

    /** Position 0 stands for no delta. */
    private long end = 1;

    /** For one fork, where each page's newest delta is. */
    private static final class Overlay {
        final Map<Integer, long[]> newestByRun = new ConcurrentHashMap<>();

        long[] run(int block) {
            return newestByRun.computeIfAbsent(block / RunBuffer.BLOCKS, _ -> new long[RunBuffer.BLOCKS]);
        }
    }

    /** With {@code wal}, logged relations are counted as WAL would take them. */
    public DryRun(BufferBudget buffers, IoCounters io, @Nullable PageRecords wal) {
        this.buffers = buffers;
        this.wal = wal;
        this.io = io;
    }

    @Override
    public RedoLog logOf(RelationFile relation) {
        return this;
    }

    /** A dry run foretells the real run's refusals too. */
    @Override
    public boolean refusesSharedFiles() {
        return true;
    }

    /** A fork with changes has to stay open, or they would be forgotten while it is in use. */
    @Override
    public boolean isDurable(Target fork) {
        return false;
    }

    @Override
    public boolean release(Target fork) {
        overlays.remove(fork);
        return true;
    }

    @Override
    public void extend(Target fork, int oldBlocks, int blocks) {}

    @Override
    public Entry encode(Batch batch) {
        count(batch);
        Target fork = batch.target();
        if (fork == null || batch.count() == 0 || !(fork.rereads || batch.isAtomic())) {
            return () -> 0;
        }
        return () -> keep(overlays.computeIfAbsent(fork, _ -> new Overlay()), batch.delta());
    }

    @Override
    public void enqueue(Batch batch) {
        try {
            batch.append();
        } catch (IOException e) {
            throw ColdvacException.io("write", "the dry run's temporary file (in java.io.tmpdir)", e);
        } finally {
            buffers.release(batch);
        }
    }

    private void count(Batch batch) {
        io.bytesWritten.add((long) batch.count() * Page.BYTES);
        if (wal != null && batch.relation().logged()) {
            io.walBytes.add(wal.bytesOf(batch));
        } else if (batch.count() > 0) {
            io.journalBytes.add(Journal.RECORD_HEADER_BYTES + batch.delta().length());
        }
    }

    private synchronized long keep(Overlay overlay, PageDelta delta) throws IOException {
        ByteBuffer out = ByteBuffer.allocate(delta.length() + LINK_BYTES * RunBuffer.BLOCKS);
        for (int at = 0; at < delta.length(); ) {
            PageDelta.Entry entry = new PageDelta.Entry(delta.bytes(), at);
            long[] newest = overlay.run(entry.block());
            int slot = entry.block() % RunBuffer.BLOCKS;
            long previous = entry.isWhole() ? 0 : newest[slot];
            newest[slot] = end + out.position();
            out.putLong(previous).putInt(entry.end() - at).put(delta.bytes(), at, entry.end() - at);
            at = entry.end();
        }
        file().write(MemorySegment.ofBuffer(out.flip()), end);
        end += out.limit();
        return out.limit();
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
    public void read(Target fork, int block, MemorySegment target, long changedBy) {
        Overlay overlay = overlays.get(fork);
        int count = (int) (target.byteSize() / Page.BYTES);
        long realBytes = (long) Math.clamp((long) fork.blocksAtOpen - block, 0, count) * Page.BYTES;
        fork.segments.read(block, target.asSlice(0, realBytes));
        target.asSlice(realBytes).fill((byte) 0);
        for (int i = 0; changedBy >= 0 && overlay != null && i < count; i++) {
            Page page = new Page(target.asSlice((long) i * Page.BYTES, Page.BYTES));
            try {
                replay(overlay.run(block)[(block + i) % RunBuffer.BLOCKS], page);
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
                        "The cluster changed during the dry run. Stop whatever writes to it, and try again.");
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
