package io.coldvac.engine.index.support;

import io.coldvac.engine.format.Page;
import org.jspecify.annotations.Nullable;

/** An {@code inet} or {@code cidr} key: the first {@code bits} of an address of up to 128. */
public record Network(boolean six, int bits, long high, long low) {
    /** The branch of a key that has no more bits. */
    public static final int END = -1;

    private static final int IPV4 = 2;

    /** Reads a one-byte header, the family and the mask's length, and the address from {@code address} up to {@code end}. */
    public static @Nullable Network of(Page page, int at, int address, int end) {
        if (end - address < Integer.BYTES) {
            return null;
        }
        if (page.u8(at + 1) == IPV4) {
            return new Network(false, page.u8(at + 2), Long.reverseBytes(page.i32(address) & 0xFFFFFFFFL), 0);
        }
        return end - address < 2 * Long.BYTES
                ? null
                : new Network(
                        true,
                        page.u8(at + 2),
                        Long.reverseBytes(page.i64(address)),
                        Long.reverseBytes(page.i64(address + Long.BYTES)));
    }

    /** Where a binary trie puts it: on level 0 by its family, and then by each bit in turn. */
    public int branch(int level) {
        if (level == 0) {
            return six ? 1 : 0;
        }
        return level > bits ? END : (int) ((level > Long.SIZE ? low : high) << (level - 1) >>> 63);
    }
}
