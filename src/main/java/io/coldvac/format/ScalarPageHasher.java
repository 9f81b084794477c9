package io.coldvac.format;

/** The plain form of the hash: the fallback, and the reference for the vector form. */
final class ScalarPageHasher implements PageHasher {
    private static final int[] SEEDS = PageHasher.seeds();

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

    private static int mix(int value) {
        return value * PRIME ^ value >>> 17;
    }
}
