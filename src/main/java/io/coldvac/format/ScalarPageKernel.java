package io.coldvac.format;

/** The plain form: the fallback, and the reference for the vector form. */
final class ScalarPageKernel implements PageKernel {
    private static final int[] SEEDS = PageKernel.seeds();
    private static final int MOST_WORDS_BY_PAIRS = 6;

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
    public void differingWords(Page page, long[] other, long[] words) {
        for (int sector = 0; sector < Page.SECTORS; sector++) {
            long mask = 0;
            for (int word = sector * Page.SECTOR_WORDS; word < (sector + 1) * Page.SECTOR_WORDS; word++) {
                long difference = page.i64(8 * word) ^ other[word];
                mask |= (difference | -difference) >>> 63 << word;
            }
            words[sector] = mask;
        }
    }

    @Override
    public void moveItems(long[] words, int[] moves, int count, int itemWords) {
        int mask = words.length - 1;
        if (itemWords > MOST_WORDS_BY_PAIRS) {
            for (int i = 0; i < count; i++) {
                ItemMoves.apply(moves[i], words);
            }
            return;
        }
        // Two words of every item at a time: a call or an inner loop for each would cost more than the copy.
        for (int done = 0; done < itemWords; done += 2) {
            int first = Math.max(0, Math.min(done, itemWords - 2));
            int second = Math.min(first + 1, itemWords - 1);
            for (int i = 0; i < count; i++) {
                int from = moves[i];
                int to = from >>> 10;
                long value = words[from + second & mask];
                words[to + first & mask] = words[from + first & mask];
                words[to + second & mask] = value;
            }
        }
    }

    @Override
    public void search(HeaderPair headers, long[] words, int[] linePointers, int first, int end) {
        for (int pattern = 0; pattern < headers.found.length; pattern += HeaderPair.PATTERN_WORDS) {
            long xids = headers.patterns[pattern + HeaderPair.XIDS];
            long masks = headers.patterns[pattern + HeaderPair.MASKS];
            long matches = 0;
            for (int done = 0; done < end - first; done++) {
                int i = end - 1 - done;
                long difference = (HeapTuple.xids(words, linePointers[i]) ^ xids)
                        | (HeapTuple.masks(words, linePointers[i]) ^ masks);
                matches = matches << 1 | Long.numberOfLeadingZeros(difference) >>> 6;
            }
            headers.found[pattern + HeaderPair.XIDS] = matches;
            headers.found[pattern + HeaderPair.MASKS] = matches;
        }
    }

    @Override
    public int drop(int[] linePointers, int first, int end, long[] marked, int floor, int[] places) {
        int next = first;
        int listed = 0;
        for (int from = first, word = 0; from < end; from += Long.SIZE, word++) {
            long all = Bits.lowest(end - from);
            for (long left = marked[word] & all; left != 0; left &= left - 1) {
                int start = LinePointer.offset(linePointers[from + Long.numberOfTrailingZeros(left)]);
                places[listed] = start;
                listed += (floor - 1 - start) >>> 31;
            }
            for (long left = ~marked[word] & all; left != 0; left &= left - 1) {
                linePointers[next++] = linePointers[from + Long.numberOfTrailingZeros(left)];
            }
        }
        return listed;
    }

    @Override
    public int listBelow(int[] linePointers, int count, int floor, int[] indexes) {
        int listed = 0;
        for (int i = 0; i < count; i++) {
            indexes[listed] = i;
            listed += (LinePointer.offset(linePointers[i]) - floor) >>> 31;
        }
        return listed;
    }

    private static int mix(int value) {
        return value * PRIME ^ value >>> 17;
    }
}
