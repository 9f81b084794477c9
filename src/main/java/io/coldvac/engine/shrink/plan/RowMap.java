package io.coldvac.engine.shrink.plan;

import io.coldvac.engine.format.Bits;
import io.coldvac.engine.format.Tid;
import io.coldvac.engine.tid.TidMap;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * Where each live row of a heap goes. It takes a word and a bit for each item of a source page, a second bit where
 * there are HOT chains, and three bytes for a destination page. A lookup reads one cache line of it, as a rule. Any
 * thread may use it.
 */
public final class RowMap implements TidMap {
    /** Source pages are kept in slabs of this many, so that one page with many items widens only its own. */
    static final int SLAB_BLOCKS = 1 << 13;

    private static final int SLAB_SHIFT = Integer.numberOfTrailingZeros(SLAB_BLOCKS);

    /**
     * @param words the length of each page's bitmaps, in which bit 0 stands for offset number 1
     * @param roots for each page its start, then the bitmap of its rows' roots. The start is the last TID that the
     *     rows of earlier pages take, or 0
     * @param tuples for each page the bitmap of its live tuples; empty if they all are their own roots
     */
    @SuppressWarnings("ArrayRecordComponent")
    record Slab(int words, long[] roots, long[] tuples) {}

    private final int oldBlocks;
    private final Slab[] slabs;
    private final char[] rowsOn;
    private final byte[] freeSpace;

    /** {@code rowsOn} and {@code freeSpace} describe the destination pages. */
    RowMap(int oldBlocks, Slab[] slabs, char[] rowsOn, byte[] freeSpace) {
        this.oldBlocks = oldBlocks;
        this.slabs = slabs;
        this.rowsOn = rowsOn;
        this.freeSpace = freeSpace;
    }

    public int oldBlocks() {
        return oldBlocks;
    }

    public int newBlocks() {
        return rowsOn.length;
    }

    public int rowsOn(int destination) {
        return rowsOn[destination];
    }

    /** The free space map's category for each destination page. */
    public byte[] freeSpace() {
        return freeSpace;
    }

    /**
     * Finding the live ones is a short loop without a branch on their fate, so that its cache misses overlap. Placing
     * them then finds the lines at hand.
     */
    @Override
    public void map(long[] tids, int count) {
        for (int first = 0; first < count; first += Long.SIZE) {
            place(tids, first, markDead(tids, first, Math.min(count, first + Long.SIZE)));
        }
    }

    /** Returns a bit for each TID that is not dead. */
    private long markDead(long[] tids, int first, int end) {
        Slab[] all = slabs;
        long blocks = oldBlocks;
        long live = 0;
        for (int i = first; i < end; i++) {
            long tid = tids[i];
            int item = Tid.offset(tid) - 1;
            long dead = DEAD;
            if (tid >>> 16 < blocks) {
                int block = Tid.block(tid);
                Slab slab = all[block >>> SLAB_SHIFT];
                int words = slab.words;
                if (item >>> 6 < words) {
                    dead = ~slab.roots[(block & (SLAB_BLOCKS - 1)) * (words + 1) + 1 + (item >>> 6)] << ~item >> 63;
                }
            }
            tids[i] = tid | dead;
            live |= (dead + 1) << i;
        }
        return live;
    }

    private void place(long[] tids, int first, long live) {
        char[] rows = rowsOn;
        for (long left = live; left != 0; left &= left - 1) {
            int i = first + Bits.trailingZeros(left);
            int block = Tid.block(tids[i]);
            int item = Tid.offset(tids[i]) - 1;
            Slab slab = slabs[block >>> SLAB_SHIFT];
            long[] roots = slab.roots;
            int at = (block & (SLAB_BLOCKS - 1)) * (slab.words + 1);
            long start = roots[at];
            int offset = Tid.offset(start) + Long.bitCount(roots[at + 1 + (item >>> 6)] << ~item);
            for (int word = item >>> 6; word > 0; word--) {
                offset += Long.bitCount(roots[at + word]);
            }
            int destination = Tid.block(start);
            while (offset > rows[destination]) {
                offset -= rows[destination++];
            }
            tids[i] = Tid.of(destination, offset);
        }
    }

    /** The source page of a destination page's first row, which never lies before it. The end maps to the end. */
    public int firstSource(int destination) {
        if (destination == newBlocks()) {
            return oldBlocks;
        }
        int low = 0;
        for (int high = oldBlocks - 1; low < high; ) {
            int middle = (low + high + 1) >>> 1;
            if (start(middle) <= Tid.of(destination, 0)) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }

    /** How many rows of a source page go to pages before {@code destination}, which must take one of them. */
    public int rowsBefore(int source, int destination) {
        int rows = -Tid.offset(start(source));
        for (int page = Tid.block(start(source)); page < destination; page++) {
            rows += rowsOn[page];
        }
        return rows;
    }

    private long start(int source) {
        Slab slab = slabs[source >>> SLAB_SHIFT];
        return slab.roots[(source & (SLAB_BLOCKS - 1)) * (slab.words + 1)];
    }

    /** Gives the offset numbers of a source page's roots in order, and returns their number. */
    public int roots(int source, int[] offsets) {
        Slab slab = slabs[source >>> SLAB_SHIFT];
        int at = (source & (SLAB_BLOCKS - 1)) * (slab.words + 1) + 1;
        int count = 0;
        for (int word = 0; word < slab.words; word++) {
            for (long left = slab.roots[at + word]; left != 0; left &= left - 1) {
                offsets[count++] = word * Long.SIZE + Bits.trailingZeros(left) + 1;
            }
        }
        return count;
    }

    /** For an item in the chain of a row: whether it is the live version. */
    public boolean isLiveVersion(int source, int offset) {
        Slab slab = slabs[source >>> SLAB_SHIFT];
        int word = (offset - 1) >>> 6;
        return slab.tuples.length == 0
                || (word < slab.words
                        && (slab.tuples[(source & (SLAB_BLOCKS - 1)) * slab.words + word] >>> (offset - 1) & 1) != 0);
    }

    /** As it is stored, and about as much in memory. */
    public long bytes() {
        long bytes = 2L * Integer.BYTES + 3L * newBlocks();
        for (Slab slab : slabs) {
            bytes += 3L * Integer.BYTES + (long) Long.BYTES * (slab.roots.length + slab.tuples.length);
        }
        return bytes;
    }

    public void writeTo(DataOutput out) throws IOException {
        out.writeInt(oldBlocks);
        for (Slab slab : slabs) {
            out.writeInt(slab.words);
            write(out, slab.roots);
            write(out, slab.tuples);
        }
        out.writeInt(newBlocks());
        for (char rows : rowsOn) {
            out.writeChar(rows);
        }
        out.write(freeSpace);
    }

    private static void write(DataOutput out, long[] words) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(words.length * Long.BYTES);
        bytes.asLongBuffer().put(words);
        out.writeInt(words.length);
        out.write(bytes.array());
    }

    public static RowMap readFrom(DataInput in) throws IOException {
        int oldBlocks = in.readInt();
        Slab[] slabs = new Slab[Math.ceilDiv(oldBlocks, SLAB_BLOCKS)];
        for (int i = 0; i < slabs.length; i++) {
            slabs[i] = new Slab(in.readInt(), readWords(in), readWords(in));
        }
        char[] rowsOn = new char[in.readInt()];
        for (int i = 0; i < rowsOn.length; i++) {
            rowsOn[i] = in.readChar();
        }
        byte[] freeSpace = new byte[rowsOn.length];
        in.readFully(freeSpace);
        return new RowMap(oldBlocks, slabs, rowsOn, freeSpace);
    }

    private static long[] readWords(DataInput in) throws IOException {
        long[] words = new long[in.readInt()];
        byte[] bytes = new byte[words.length * Long.BYTES];
        in.readFully(bytes);
        ByteBuffer.wrap(bytes).asLongBuffer().get(words);
        return words;
    }
}
