package io.coldvac.engine.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.format.Bytes;
import io.coldvac.engine.format.HeapTuple;
import io.coldvac.engine.format.LinePointer;
import io.coldvac.engine.format.Page;
import io.coldvac.testing.RandomPages;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class PageKernelTest {
    private final PageKernel scalar = new ScalarPageKernel(true);
    private final PageKernel inRegisters = new ScalarPageKernel(false);
    private final PageKernel vector = new VectorPageKernel();

    @Property(tries = 100, seed = "1")
    void theVectorHashEqualsTheScalarOneAndIgnoresTheStoredChecksum(@ForAll long seed) {
        Page page = RandomPages.noise(new Random(seed));
        int expected = scalar.hash(page);
        assertThat(vector.hash(page)).isEqualTo(expected);
        page.setChecksum(page.checksum() + 1);
        assertThat(List.of(scalar.hash(page), inRegisters.hash(page), vector.hash(page)))
                .containsOnly(expected);
        long[] words = page.bytes().toArray(Bytes.I64);
        for (PageKernel kernel : List.of(scalar, vector)) {
            long[] copy = new long[Page.WORDS];
            assertThat(kernel.hashAndCopy(page, copy)).isEqualTo(expected);
            assertThat(copy).isEqualTo(words);
        }
    }

    @Property(tries = 100, seed = "2")
    void bothFindExactlyTheWordsThatDiffer(@ForAll long seed, @ForAll long words) {
        Random random = new Random(seed);
        Page page = RandomPages.noise(random);
        long[] other = new long[Page.WORDS];
        page.getWords(0, other, 0, Page.WORDS);
        int sector = random.nextInt(Page.SECTORS);
        for (int word = 0; word < Page.SECTOR_WORDS; word++) {
            other[sector * Page.SECTOR_WORDS + word] ^= (words >>> word & 1) << random.nextInt(Long.SIZE);
        }
        long[] expected = new long[Page.SECTORS];
        expected[sector] = words;
        for (PageKernel kernel : List.of(scalar, vector)) {
            long[] found = random.longs(Page.SECTORS).toArray();
            kernel.differingWords(page, other, found);
            assertThat(found).isEqualTo(expected);
            Arrays.fill(found, -1);
            assertThat(kernel.hashAndCompare(page, other, found)).isEqualTo(scalar.hash(page));
            assertThat(found).isEqualTo(expected);
        }
    }

    @Property(tries = 200, seed = "6")
    void bothMoveItemsOfAnySizeAndTouchNothingElse(@ForAll long seed) {
        Random random = new Random(seed);
        int itemWords = random.nextInt(1, 13);
        List<Integer> places = IntStream.rangeClosed(1, Page.WORDS / itemWords)
                .mapToObj(item -> Page.WORDS - item * itemWords)
                .collect(Collectors.toCollection(ArrayList::new));
        Collections.shuffle(places, random);
        long[] before = random.longs(Page.WORDS).toArray();
        long[] expected = before.clone();
        int[] moves = new int[random.nextInt(places.size() / 2 + 1)];
        for (int i = 0; i < moves.length; i++) {
            moves[i] = ItemMoves.pack(8 * places.get(2 * i), 8 * places.get(2 * i + 1), 8 * itemWords);
            System.arraycopy(before, places.get(2 * i), expected, places.get(2 * i + 1), itemWords);
        }
        for (PageKernel kernel : List.of(scalar, vector)) {
            long[] words = before.clone();
            kernel.moveItems(words, moves, moves.length, itemWords);
            assertThat(words).isEqualTo(expected);
        }
    }

    @Property(tries = 200, seed = "3")
    void bothDropTheMarkedLinePointersAndListTheirPlaces(@ForAll long seed) {
        Random random = new Random(seed);
        int end = random.nextInt(700);
        int first = random.nextInt(Math.min(end, 2) + 1);
        int floor = random.nextInt(Page.BYTES);
        int[] before = linePointers(random, end);
        long[] marked = random.longs(Math.ceilDiv(end, Long.SIZE)).toArray();
        BitSet gone = BitSet.valueOf(marked);
        int[] kept = IntStream.range(0, end)
                .filter(i -> i < first || !gone.get(i - first))
                .map(i -> before[i])
                .toArray();
        int[] freed = IntStream.range(first, end)
                .filter(i -> gone.get(i - first))
                .map(i -> LinePointer.offset(before[i]))
                .filter(start -> start >= floor)
                .toArray();
        for (PageKernel kernel : List.of(scalar, vector)) {
            int[] pointers = before.clone();
            int[] places = new int[before.length];
            int listed = kernel.drop(pointers, first, end, marked, floor, places);
            assertThat(Arrays.copyOf(pointers, kept.length)).isEqualTo(kept);
            assertThat(Arrays.copyOf(places, listed)).isEqualTo(freed);
        }
    }

    @Property(tries = 200, seed = "4")
    void bothListTheItemsBelowAFloor(@ForAll long seed) {
        Random random = new Random(seed);
        int count = random.nextInt(700);
        int floor = random.nextInt(Page.BYTES);
        int[] pointers = linePointers(random, count);
        for (PageKernel kernel : List.of(scalar, vector)) {
            int[] indexes = new int[pointers.length];
            int listed = kernel.listBelow(pointers, count, floor, indexes);
            assertThat(Arrays.copyOf(indexes, listed))
                    .isEqualTo(IntStream.range(0, count)
                            .filter(i -> LinePointer.offset(pointers[i]) < floor)
                            .toArray());
        }
    }

    /** Few different words, so that every word of a pattern is often met, and often missed. */
    @Property(tries = 200, seed = "5")
    void bothFindTheSameHeaders(@ForAll long seed) {
        Random random = new Random(seed);
        long[] pool = random.longs(2).toArray();
        long[] words = random.ints(Page.WORDS, 0, 2).mapToLong(i -> pool[i]).toArray();
        int first = random.nextInt(200);
        int end = first + 1 + random.nextInt(Long.SIZE);
        int[] pointers = random.ints(end, 3, Page.WORDS - 2)
                .map(word -> LinePointer.of(8 * word, LinePointer.NORMAL, 24))
                .toArray();
        HeaderPair headers = new HeaderPair();
        for (int which = 0; which < 2; which++) {
            headers.set(which, pool[which], pool[random.nextInt(2)] & HeapTuple.MASK_BITS);
        }
        scalar.search(headers, words, pointers, first, end);
        long[] expected = {headers.matches(0), headers.matches(1)};
        Arrays.fill(headers.found, -1);
        vector.search(headers, words, pointers, first, end);
        assertThat(expected).containsExactly(headers.matches(0), headers.matches(1));
    }

    /** The slack is filled too, as it is by earlier pages. */
    private static int[] linePointers(Random random, int count) {
        return random.ints(count + PageKernel.SLACK, 0, Page.BYTES)
                .map(start -> LinePointer.of(start, LinePointer.NORMAL, random.nextInt(Page.BYTES)))
                .toArray();
    }
}
