package io.coldvac.storage;

import io.coldvac.format.ItemMoves;
import io.coldvac.format.Page;
import io.coldvac.format.PageChecksum;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * The journal's description of new pages: just enough to rebuild each from any mixture of its old and new sectors.
 *
 * <pre>
 * page:   block:4 | hash:4 | moves:2 | sectors:2 | move:4 ... | sector ...
 * sector: which of its 64 words follow:8 | word:8 ...
 * </pre>
 *
 * A move is used only if its source is the same in the old and the new page, so no torn write can spoil it. A move
 * count of {@link #IMAGE} means that the words apply to a zeroed page, so the old page is not needed at all.
 */
final class PageDelta {
    private static final int IMAGE = 0xFFFF;
    private static final int HEADER_BYTES = 12;
    private static final int SECTOR_BYTES = 512;
    private static final int SECTORS = Page.BYTES / SECTOR_BYTES;
    private static final int MAX_PAGE_BYTES = HEADER_BYTES + 4 * ItemMoves.CAPACITY + 8 * SECTORS + Page.BYTES;
    private static final int KEPT_BYTES = 128 << 10;
    private static final Page ZERO = Page.allocate();
    private static final VarHandle I32 = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle I64 = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private byte[] bytes = new byte[0];
    private int length;

    byte[] bytes() {
        return bytes;
    }

    int length() {
        return length;
    }

    void clear() {
        length = 0;
        if (bytes.length > KEPT_BYTES) {
            bytes = new byte[0];
        }
    }

    void addImage(int block, Page page, int hash) {
        reserve();
        addWords(block, hash, IMAGE, length + HEADER_BYTES, ZERO, page);
    }

    /** Adds the change from {@code old}, which is spoilt, to {@code page}. */
    void addChange(int block, Page old, Page page, ItemMoves moves, int hash) {
        reserve();
        int at = length + HEADER_BYTES;
        for (int i = 0; i < moves.count(); i++) {
            int move = moves.get(i);
            if (old.hasSameWords(page, ItemMoves.from(move), ItemMoves.length(move))) {
                applyMove(move, old);
                I32.set(bytes, at, move);
                at += 4;
            }
        }
        addWords(block, hash, (at - length - HEADER_BYTES) / 4, at, old, page);
    }

    private void reserve() {
        if (bytes.length - length < MAX_PAGE_BYTES) {
            bytes = Arrays.copyOf(bytes, 2 * length + MAX_PAGE_BYTES);
        }
    }

    private static void applyMove(int move, Page page) {
        page.copyWords(ItemMoves.from(move), ItemMoves.to(move), ItemMoves.length(move));
    }

    private void addWords(int block, int hash, int moves, int start, Page base, Page page) {
        byte[] out = bytes;
        int at = start;
        int sectors = 0;
        for (int sector = 0; sector < SECTORS; sector++) {
            long words = page.differingWords(base, sector * SECTOR_BYTES);
            if (words != 0) {
                sectors |= 1 << sector;
                I64.set(out, at, words);
                at += 8;
                for (; words != 0; words &= words - 1, at += 8) {
                    I64.set(out, at, page.i64(sector * SECTOR_BYTES + 8 * Long.numberOfTrailingZeros(words)));
                }
            }
        }
        I32.set(out, length, block);
        I32.set(out, length + 4, hash);
        I32.set(out, length + 8, moves | sectors << 16);
        length = at;
    }

    /** One page's description inside {@code bytes}. Reading a malformed one throws {@link IndexOutOfBoundsException}. */
    static final class Entry {
        private final byte[] bytes;
        private final int start;

        Entry(byte[] bytes, int start) {
            this.bytes = bytes;
            this.start = start;
        }

        int block() {
            return (int) I32.get(bytes, start);
        }

        boolean isImage() {
            return moveField() == IMAGE;
        }

        private int moveField() {
            return (int) I32.get(bytes, start + 8) & 0xFFFF;
        }

        private int moves() {
            return isImage() ? 0 : moveField();
        }

        private int sectors() {
            return (int) I32.get(bytes, start + 8) >>> 16;
        }

        /** Where the next entry starts. */
        int end() {
            int at = start + HEADER_BYTES + 4 * moves();
            for (int left = Integer.bitCount(sectors()); left > 0; left--) {
                at += 8 + 8 * Long.bitCount((long) I64.get(bytes, at));
            }
            return at;
        }

        /** Rebuilds the new page, and returns whether the result is the one that was described. */
        boolean applyTo(Page page) {
            if (isImage()) {
                page.clear();
            }
            int at = start + HEADER_BYTES;
            for (int left = moves(); left > 0; left--, at += 4) {
                applyMove((int) I32.get(bytes, at), page);
            }
            for (int sectors = sectors(); sectors != 0; sectors &= sectors - 1) {
                int base = SECTOR_BYTES * Integer.numberOfTrailingZeros(sectors);
                long words = (long) I64.get(bytes, at);
                for (at += 8; words != 0; words &= words - 1, at += 8) {
                    page.putI64(base + 8 * Long.numberOfTrailingZeros(words), (long) I64.get(bytes, at));
                }
            }
            return PageChecksum.hash(page) == (int) I32.get(bytes, start + 4);
        }
    }
}
