package io.coldvac.format;

/** The plain form: the fallback, and the reference for the vector form. */
final class ScalarPageKernel implements PageKernel {
    private static final int[] SEEDS = PageKernel.seeds();

    @Override
    public int hash(Page page) {
        int[] sums = SEEDS.clone();
        // Mixing starts with an exclusive or, so this cancels the stored checksum.
        sums[CHECKSUM_LANE] ^= page.checksum();
        for (int row = 0; row < Page.BYTES; row += ROW_BYTES) {
            for (int lane = 0; lane < LANES; lane++) {
                sums[lane] = mix(sums[lane] ^ page.i32(row + 4 * lane));
            }
        }
        int hash = 0;
        for (int sum : sums) {
            hash ^= mix(mix(sum));
        }
        return hash;
    }

    @Override
    public long differingWords(Page a, Page b, int at) {
        long mask = 0;
        for (int word = 0; word < Long.SIZE; word++) {
            long difference = a.i64(at + 8 * word) ^ b.i64(at + 8 * word);
            mask |= (difference | -difference) >>> 63 << word;
        }
        return mask;
    }

    private static int mix(int value) {
        return value * PRIME ^ value >>> 17;
    }
}
