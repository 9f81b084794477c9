package io.coldvac.fault;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The bytes of a file at one moment. Immutable; versions share the blocks that they have in common. */
final class Content {
    static final int BLOCK_BYTES = 4096;
    static final Content EMPTY = new Content(new byte[0][], 0);

    /** A null block is a hole. Bytes past the size are zero. */
    private final byte[] @Nullable [] blocks;

    private final long size;

    private Content(byte[] @Nullable [] blocks, long size) {
        this.blocks = blocks;
        this.size = size;
    }

    long size() {
        return size;
    }

    long allocatedBytes() {
        return Arrays.stream(blocks).filter(Objects::nonNull).count() * BLOCK_BYTES;
    }

    /** The room that a write would need. */
    long unallocatedBytes(long position, long length) {
        long bytes = 0;
        for (long block = position / BLOCK_BYTES; block * BLOCK_BYTES < position + length; block++) {
            bytes += block >= blocks.length || blocks[(int) block] == null ? BLOCK_BYTES : 0;
        }
        return bytes;
    }

    void read(MemorySegment target, long position) {
        for (long done = 0; done < target.byteSize(); ) {
            int within = (int) ((position + done) % BLOCK_BYTES);
            int length = (int) Math.min(BLOCK_BYTES - within, target.byteSize() - done);
            byte[] block = blocks[(int) ((position + done) / BLOCK_BYTES)];
            if (block == null) {
                target.asSlice(done, length).fill((byte) 0);
            } else {
                MemorySegment.copy(block, within, target, ValueLayout.JAVA_BYTE, done, length);
            }
            done += length;
        }
    }

    byte[] toArray() {
        byte[] bytes = new byte[Math.toIntExact(size)];
        read(MemorySegment.ofArray(bytes), 0);
        return bytes;
    }

    Content write(long position, byte[] bytes) {
        long newSize = Math.max(size, position + bytes.length);
        byte[] @Nullable [] copy = Arrays.copyOf(blocks, blocksFor(newSize));
        for (int done = 0; done < bytes.length; ) {
            int index = (int) ((position + done) / BLOCK_BYTES);
            int within = (int) ((position + done) % BLOCK_BYTES);
            int length = Math.min(BLOCK_BYTES - within, bytes.length - done);
            byte[] old = copy[index];
            byte[] block = old == null ? new byte[BLOCK_BYTES] : old.clone();
            System.arraycopy(bytes, done, block, within, length);
            copy[index] = block;
            done += length;
        }
        return new Content(copy, newSize);
    }

    Content withSize(long newSize) {
        byte[] @Nullable [] copy = Arrays.copyOf(blocks, blocksFor(newSize));
        int kept = (int) (newSize % BLOCK_BYTES);
        byte[] last = kept == 0 ? null : copy[copy.length - 1];
        if (newSize < size && last != null) {
            copy[copy.length - 1] = Arrays.copyOf(Arrays.copyOf(last, kept), BLOCK_BYTES);
        }
        return new Content(copy, newSize);
    }

    private static int blocksFor(long size) {
        return Math.toIntExact(Math.ceilDiv(size, BLOCK_BYTES));
    }
}
