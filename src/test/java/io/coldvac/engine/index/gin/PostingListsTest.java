package io.coldvac.engine.index.gin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coldvac.engine.format.CorruptPageException;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.Tid;
import io.coldvac.engine.index.support.TidBatch;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PostingListsTest {
    private static final int START = GinPage.DATA_START;

    private final TidBatch batch = new TidBatch(PostingLists.MAX_TIDS);
    private final PostingLists lists = new PostingLists(batch);
    private final Page page = Page.allocate();

    /** Real test tables are too small for gaps of more than three bytes. */
    @Property(tries = 300, seed = "1")
    void keepsTheSurvivorsAndNeverGrows(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        long blocks = 1L << random.nextInt(1, 33);
        long[] tids = LongStream.generate(() -> Tid.of((int) random.nextLong(blocks - 1), random.nextInt(1, 292)))
                .limit(1L << random.nextInt(10))
                .distinct()
                .sorted()
                .toArray();
        System.arraycopy(tids, 0, batch.tids(), 0, tids.length);
        batch.setCount(tids.length);
        batch.lookup(_ -> false);
        int end = lists.encodeLive(page, START, 0, tids.length);
        assertThat(decode(end)).isEqualTo(tids);

        int spared = random.nextInt(tids.length);
        long[] survivors = IntStream.range(0, tids.length)
                .filter(i -> i == spared || random.nextBoolean())
                .mapToLong(i -> tids[i])
                .toArray();
        batch.lookup(tid -> Arrays.binarySearch(survivors, tid) < 0);
        int shorter = lists.encodeLive(page, START, 0, tids.length);
        assertThat(shorter).isLessThanOrEqualTo(end);
        assertThat(decode(shorter)).isEqualTo(survivors);
    }

    @ParameterizedTest
    @ValueSource(strings = {"0100", "0181", "8080808080808001", "0101ffffffffffff7f01"})
    void refusesGapsThatAreZeroCutShortOrTooLarge(String hex) {
        byte[] gaps = HexFormat.of().parseHex(hex);
        page.putTid(START, Tid.of(1, 1));
        page.putU16(START + 6, gaps.length);
        MemorySegment.copy(gaps, 0, page.bytes(), ValueLayout.JAVA_BYTE, START + 8, gaps.length);
        assertThatThrownBy(() -> decode(START + 8 + gaps.length)).isInstanceOf(CorruptPageException.class);
    }

    private long[] decode(int end) {
        lists.load(page, START, end);
        assertThat(lists.decode(page, START, end)).isEqualTo(end);
        return Arrays.copyOf(batch.tids(), batch.count());
    }
}
