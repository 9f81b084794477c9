package io.coldvac.engine.index.hash;

import io.coldvac.engine.format.Bytes;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.support.Pages;
import io.coldvac.engine.page.Fork;
import java.util.Arrays;

/**
 * The metapage of a hash index, and the addressing that follows from it. Buckets are allocated in phases, and the
 * overflow and bitmap pages added during a phase lie behind its buckets. Each of those has a bit in the bitmap pages.
 */
final class HashMeta {
    static final int VERSION_NUMBER = 4;

    private static final int MAGIC_NUMBER = 0x6440640;
    /** From this doubling of the table on, each is made in four phases. */
    private static final int FIRST_PHASED_GROUP = 10;

    private static final int MAX_PHASES = 98;
    private static final int MAX_BITMAPS = 1024;

    private static final int MAGIC = 24;
    private static final int VERSION = 28;
    private static final int TUPLES = 32;
    private static final int USABLE_BYTES = 42;
    private static final int BITMAP_BYTES = 44;
    private static final int BITMAP_SHIFT = 46;
    private static final int MAX_BUCKET = 48;
    private static final int HIGH_MASK = 52;
    private static final int LOW_MASK = 56;
    private static final int LAST_PHASE = 60;
    private static final int FIRST_FREE = 64;
    private static final int BITMAP_COUNT = 68;
    private static final int SPARES = 76;
    private static final int BITMAP_BLOCKS = SPARES + 4 * MAX_PHASES;
    private static final int END = Bytes.align(BITMAP_BLOCKS + 4 * MAX_BITMAPS);

    private final int usableBytes;
    private final int bitmapShift;
    private final int maxBucket;
    private final int highMask;
    private final int lowMask;
    /** For each phase, the overflow and bitmap pages allocated up to its end. */
    private final int[] spares;

    private final int[] bitmapBlocks;

    private HashMeta(Page page, int blocks) {
        usableBytes = page.u16(USABLE_BYTES);
        bitmapShift = page.u16(BITMAP_SHIFT);
        maxBucket = page.i32(MAX_BUCKET);
        highMask = page.i32(HIGH_MASK);
        lowMask = page.i32(LOW_MASK);
        int lastPhase = page.i32(LAST_PHASE);
        int bitmaps = page.i32(BITMAP_COUNT);
        Pages.require(
                bitmapShift >= 3 && bitmapShift <= 15 && page.u16(BITMAP_BYTES) == bitmapBytes(),
                "the size of the bitmaps is impossible");
        Pages.require(
                maxBucket >= 1
                        && maxBucket < blocks
                        && Integer.bitCount(lowMask + 1) == 1
                        && highMask == 2 * lowMask + 1
                        && lowMask <= maxBucket
                        && maxBucket <= highMask
                        && lastPhase == phaseOf(maxBucket),
                "the number of buckets does not fit the masks or the phase");
        Pages.require(bitmaps >= 1 && bitmaps <= MAX_BITMAPS, "the number of bitmap pages is impossible");
        spares = new int[lastPhase + 1];
        for (int phase = 0; phase <= lastPhase; phase++) {
            spares[phase] = page.i32(SPARES + 4 * phase);
            Pages.require(
                    spares[phase] >= (phase == 0 ? 0 : spares[phase - 1]) && spares[phase] <= bitmaps << bitmapShift,
                    "the numbers of overflow pages are impossible");
        }
        bitmapBlocks = new int[bitmaps];
        Arrays.setAll(
                bitmapBlocks, i -> Pages.checkLink(page.i32(BITMAP_BLOCKS + 4 * i), blocks, "the link to a bitmap"));
        Pages.checkLink(bucketBlock(maxBucket), blocks, "the last bucket");
    }

    static HashMeta read(Fork fork) {
        return Pages.readMetapage(fork, page -> {
            Pages.require(
                    HashPage.typeOf(Pages.METAPAGE, page, fork.blocks()) == HashPage.META
                            && page.i32(MAGIC) == MAGIC_NUMBER
                            && page.upper() >= END,
                    "this is not the metapage of a hash index");
            Pages.require(
                    page.i32(VERSION) == VERSION_NUMBER,
                    "the hash index is from before PostgreSQL 10 and needs a REINDEX");
            return new HashMeta(page, fork.blocks());
        });
    }

    int usableBytes() {
        return usableBytes;
    }

    int bitmapBytes() {
        return 1 << (bitmapShift - 3);
    }

    int maxBucket() {
        return maxBucket;
    }

    int bucketOf(int hashCode) {
        int bucket = hashCode & highMask;
        return bucket > maxBucket ? bucket & lowMask : bucket;
    }

    int bucketBlock(int bucket) {
        return 1 + bucket + (bucket == 0 ? 0 : spares[phaseOf(bucket) - 1]);
    }

    /** The number of an overflow page's bit, or -1 if the block lies among the buckets. */
    int bitOf(int block) {
        for (int phase = 1; phase < spares.length; phase++) {
            long position = block - bucketsUpTo(phase);
            if (position > spares[phase - 1] && position <= spares[phase]) {
                return (int) position - 1;
            }
        }
        return -1;
    }

    int bitmapBlock(int bit) {
        return bitmapBlocks[bit >> bitmapShift];
    }

    /** The position of a bit within its bitmap page. */
    int bitInPage(int bit) {
        return bit & ((1 << bitmapShift) - 1);
    }

    static int phaseOf(int bucket) {
        int group = Integer.SIZE - Integer.numberOfLeadingZeros(bucket);
        if (group < FIRST_PHASED_GROUP) {
            return group;
        }
        return FIRST_PHASED_GROUP + 4 * (group - FIRST_PHASED_GROUP) + (bucket >> (group - 3) & 3);
    }

    static long bucketsUpTo(int phase) {
        if (phase < FIRST_PHASED_GROUP) {
            return 1L << phase;
        }
        int later = phase - FIRST_PHASED_GROUP;
        long half = 1L << (FIRST_PHASED_GROUP - 1 + later / 4);
        return half + half / 4 * (later % 4 + 1);
    }

    /** Where the server begins to search for a free overflow page. */
    static int firstFree(Page page) {
        return page.i32(FIRST_FREE);
    }

    static void setFirstFree(Page page, int bit) {
        page.putI32(FIRST_FREE, bit);
        Pages.coverData(page, END);
    }

    static void setTuples(Page page, long tuples) {
        page.putI64(TUPLES, Double.doubleToLongBits((double) tuples));
        Pages.coverData(page, END);
    }
}
