package io.coldvac.engine.log;

import io.coldvac.engine.format.Bits;
import io.coldvac.engine.format.Bytes;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.kernel.ItemMoves;
import io.coldvac.engine.kernel.PageChecksum;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The journal's description of new pages: just enough to rebuild each from any mixture of its old and new sectors.
 *
 * <pre>
 * page:   block:4 | hash:4 | moves:2 | sectors:2 | move:4 ... | sector ...
 * sector: which of its 64 words follow:8 | word:8 ...
 * </pre>
 *
 * A move is used only if its source is the same in the old and the new page, so no torn write can spoil it. A move
 * count of {@link #WHOLE} means that the words apply to a zeroed page, so the old page is not needed at all.
 */
public final class PageDelta {
    private static final int WHOLE = 0xFFFF;
    private static final int HEADER_BYTES = 12;
    private static final int SECTOR_BYTES = 8 * Page.SECTOR_WORDS;
    private static final int FIRST_BYTES = 16 << 10;
    private static final int KEPT_BYTES = 160 << 10;
    private static final VarHandle I32 = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle I64 = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private byte[] bytes = new byte[0];
    private int length;

    public byte[] bytes() {
        return bytes;
    }

    public int length() {
        return length;
    }

    public void clear() {
        length = 0;
    }

    /** Gives up the room of an unusually large delta, once that is cleared. */
    public void shrink() {
        if (bytes.length > KEPT_BYTES) {
            bytes = new byte[0];
        }
    }

    /** Adds one page. {@code moves} is null for a whole page; {@code words} has each sector's bitmap and new words. */
    void add(int block, int hash, int @Nullable [] moves, int moveCount, int sectors, long[] words, int wordCount) {
        int end = length + HEADER_BYTES + 4 * moveCount + 8 * wordCount;
        if (end > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(FIRST_BYTES, end + end / 2));
        }
        I32.set(bytes, length, block);
        I32.set(bytes, length + 4, hash);
        I32.set(bytes, length + 8, (moves == null ? WHOLE : moveCount) | sectors << 16);
        MemorySegment target = MemorySegment.ofArray(bytes);
        if (moves != null) {
            MemorySegment.copy(moves, 0, target, Bytes.I32, length + HEADER_BYTES, moveCount);
        }
        MemorySegment.copy(words, 0, target, Bytes.I64, end - 8L * wordCount, wordCount);
        length = end;
    }

    /** One page's description inside {@code bytes}. Reading a malformed one throws {@link IndexOutOfBoundsException}. */
    public static final class Entry {
        private final byte[] bytes;
        private final int start;

        public Entry(byte[] bytes, int start) {
            this.bytes = bytes;
            this.start = start;
        }

        public int block() {
            return (int) I32.get(bytes, start);
        }

        public boolean isWhole() {
            return moveField() == WHOLE;
        }

        private int moveField() {
            return (int) I32.get(bytes, start + 8) & 0xFFFF;
        }

        private int moves() {
            return isWhole() ? 0 : moveField();
        }

        private int sectors() {
            return (int) I32.get(bytes, start + 8) >>> 16;
        }

        /** Where the next entry starts. */
        public int end() {
            int at = start + HEADER_BYTES + 4 * moves();
            for (int left = Integer.bitCount(sectors()); left > 0; left--) {
                at += 8 + 8 * Long.bitCount((long) I64.get(bytes, at));
            }
            return at;
        }

        /** Rebuilds the new page, and returns whether the result is the one that was described. */
        public boolean applyTo(Page page) {
            if (isWhole()) {
                page.clear();
            }
            int at = start + HEADER_BYTES;
            for (int left = moves(); left > 0; left--, at += 4) {
                int move = (int) I32.get(bytes, at);
                page.copyWithin(ItemMoves.from(move), ItemMoves.to(move), ItemMoves.length(move));
            }
            for (int sectors = sectors(); sectors != 0; sectors &= sectors - 1) {
                int base = SECTOR_BYTES * Integer.numberOfTrailingZeros(sectors);
                long words = (long) I64.get(bytes, at);
                for (at += 8; words != 0; words &= words - 1, at += 8) {
                    page.putI64(base + 8 * Bits.trailingZeros(words), (long) I64.get(bytes, at));
                }
            }
            return PageChecksum.hash(page) == (int) I32.get(bytes, start + 4);
        }
    }
}
