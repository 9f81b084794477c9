package io.coldvac.engine.wal.record;

import io.coldvac.engine.format.PgVersion;

/**
 * How one version of PostgreSQL spells the records of pages.
 *
 * @param applyImage the flag of an image that replay must restore
 * @param pglzImage the flag of an image in this compression; 0 if the version lacks it, and so for the next two
 * @param emptyPrune the main data of a prune record that lists no items and takes a cleanup lock
 * @param marksVisible whether {@link AllVisible} exists, or else {@link VisibleInMap}
 */
@SuppressWarnings("ArrayRecordComponent")
public record WalDialect(
        int applyImage, int pglzImage, int lz4Image, int zstdImage, byte[] emptyPrune, boolean marksVisible) {
    private static final byte PRUNE_TAKES_CLEANUP_LOCK = 1 << 2;

    /** A prune record has a horizon and two counts, in 16 also a catalog flag, in 17 and 18 a reason and flags, and then 16 bits of flags. */
    public static WalDialect of(PgVersion version) {
        return switch (version) {
            case V14 -> new WalDialect(0x04, 0x02, 0, 0, new byte[8], true);
            case V15 -> new WalDialect(0x02, 0x04, 0x08, 0x10, new byte[8], true);
            case V16 -> new WalDialect(0x02, 0x04, 0x08, 0x10, new byte[9], true);
            case V17, V18 -> new WalDialect(0x02, 0x04, 0x08, 0x10, new byte[] {0, PRUNE_TAKES_CLEANUP_LOCK}, true);
            case V19 -> new WalDialect(0x02, 0x04, 0x08, 0x10, new byte[] {PRUNE_TAKES_CLEANUP_LOCK, 0}, false);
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
