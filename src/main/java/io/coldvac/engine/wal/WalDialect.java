package io.coldvac.engine.wal;

import io.coldvac.engine.format.PgVersion;

/**
 * How one version of PostgreSQL spells the records of pages.
 *
 * @param applyImage the flag of an image that replay must restore
 * @param pglzImage the flag of an image in this compression; 0 if the version lacks it, and so for the next two
 * @param emptyPrune the main data of a prune record that lists no items and takes a cleanup lock
 */
@SuppressWarnings("ArrayRecordComponent")
record WalDialect(int applyImage, int pglzImage, int lz4Image, int zstdImage, byte[] emptyPrune) {
    private static final byte PRUNE_TAKES_CLEANUP_LOCK = 1 << 2;

    /** A prune record has a horizon and two counts, in 16 also a catalog flag, and from 17 on a reason and flags. */
    static WalDialect of(PgVersion version) {
        return switch (version) {
            case V14 -> new WalDialect(0x04, 0x02, 0, 0, new byte[8]);
            case V15 -> new WalDialect(0x02, 0x04, 0x08, 0x10, new byte[8]);
            case V16 -> new WalDialect(0x02, 0x04, 0x08, 0x10, new byte[9]);
            case V17, V18 -> new WalDialect(0x02, 0x04, 0x08, 0x10, new byte[] {0, PRUNE_TAKES_CLEANUP_LOCK});
        };
    }

    int flagOf(WalCompression compression) {
        return switch (compression) {
            case OFF -> 0;
            case PGLZ -> pglzImage;
            case LZ4 -> lz4Image;
            case ZSTD -> zstdImage;
        };
    }
}
