package io.coldvac.engine.index;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.Page;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.SplittableRandom;
import java.util.function.LongPredicate;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each access method by itself, with dead TIDs chosen by the test. */
class IndexStepsTest {
    @AutoClose
    private static final TestCluster CLUSTER =
            Specimen.clusterOfAll(Postgres.newest()).stop();

    @FunctionalInterface
    private interface Trial {
        void run(StoredIndex index, byte[] original, long[] tids) throws IOException;
    }

    private static void on(Specimen specimen, Trial trial) throws IOException {
        StoredIndex index = new StoredIndex(CLUSTER, specimen.index());
        byte[] original = index.bytes();
        try {
            StoredIndex.Contents before = index.read();
            assertThat(before.faults()).isEmpty();
            trial.run(index, original, before.tids());
        } finally {
            index.restore(original);
        }
    }

    /** A third of all TIDs, and all of those in two stretches of the heap. */
    private static LongPredicate some(long[] tids) {
        int n = tids.length;
        return tid -> tid % 3 == 0
                || (tid > tids[n / 10] && tid < tids[n * 6 / 10])
                || (tid > tids[n * 8 / 10] && tid < tids[n * 9 / 10]);
    }

    private static long[] without(LongPredicate dead, long[] tids) {
        return Arrays.stream(tids).filter(dead.negate()).toArray();
    }

    private static void assertSame(long[] actual, long[] expected) {
        assertThat(Arrays.mismatch(actual, expected))
                .as("first difference between %d and %d TIDs", actual.length, expected.length)
                .isEqualTo(-1);
    }

    @ParameterizedTest
    @EnumSource
    void isSoundAndKeepsEveryLiveEntryAfterEachBatch(Specimen specimen) throws IOException {
        on(specimen, (index, original, tids) -> {
            LongPredicate dead = some(tids);
            long[] live = without(dead, tids);
            StoredIndex.Run run = index.vacuum(2, 0, dead);
            assertSame(index.read().tids(), live);
            assertThat(run.stats().tuplesRemoved()).isEqualTo(tids.length - live.length);
            assertThat(run.stats().tuplesRemaining())
                    .isEqualTo(specimen.method().equals("gin") ? -1 : live.length);

            index.restore(original);
            assertThat(run.steps()).isNotEmpty();
            for (StoredIndex.Step step : run.steps()) {
                index.apply(step);
                StoredIndex.Contents contents = index.read();
                assertThat(contents.faults()).isEmpty();
                assertSame(without(dead, contents.tids()), live);
            }
        });
    }

    @ParameterizedTest
    @EnumSource
    void writesTheSameBytesWithAnyNumberOfWorkers(Specimen specimen) throws IOException {
        on(specimen, (index, original, tids) -> {
            IndexStats serial = index.vacuum(1, 0, some(tids)).stats();
            byte[] expected = index.bytes();
            index.restore(original);
            assertThat(index.vacuum(8, 0, some(tids)).stats()).isEqualTo(serial);
            assertThat(Arrays.mismatch(index.bytes(), expected)).isEqualTo(-1);
        });
    }

    @ParameterizedTest
    @EnumSource
    void addsUpSeveralRoundsAndThenHasNothingToWrite(Specimen specimen) throws IOException {
        on(specimen, (index, _, tids) -> {
            long middle = tids[tids.length / 2];
            IndexStats stats = index.vacuum(2, 0, tid -> tid % 2 == 0, tid -> tid > middle, _ -> true)
                    .stats();
            assertThat(stats.tuplesRemoved()).isEqualTo(tids.length);
            StoredIndex.Contents after = index.read();
            assertThat(after.faults()).isEmpty();
            assertThat(after.tids()).isEmpty();

            StoredIndex.Run again = index.vacuum(2, 0, _ -> false);
            assertThat(again.steps()).isEmpty();
            assertThat(again.stats().pagesNewlyDeleted()).isZero();
            assertThat(again.stats().pagesDeleted()).isEqualTo(stats.pagesDeleted());
            assertThat(again.stats().reusablePages()).isEqualTo(stats.reusablePages());
        });
    }

    @ParameterizedTest
    @EnumSource(names = {"BTREE_TALL", "GIN_TREES", "GIST"})
    void offersDeletedPagesOnlyOnceTheHorizonHasPassedThem(Specimen specimen) throws IOException {
        on(specimen, (index, _, tids) -> {
            IndexStats held = index.vacuum(1, 5, some(tids)).stats();
            assertThat(held.pagesNewlyDeleted()).isPositive().isEqualTo(held.pagesDeleted());
            assertThat(held.reusablePages()).isEqualTo(new BitSet());

            IndexStats later = index.vacuum(1, 0, _ -> false).stats();
            assertThat(requireNonNull(later.reusablePages()).cardinality()).isEqualTo(held.pagesDeleted());
        });
    }

    @Test
    void leavesOnePageOnEachLevelOfAnEmptiedBtree() throws IOException {
        on(Specimen.BTREE_TALL, (index, _, _) -> {
            index.vacuum(1, 0, _ -> true);
            StoredIndex.Contents after = index.read();
            assertThat(after.figure("tree_level")).isGreaterThanOrEqualTo(3);
            assertThat(after.figure("internal_pages")).isEqualTo(after.figure("tree_level"));
            assertThat(after.figure("leaf_pages")).isOne();
        });
    }

    /** A page that the vacuum calls damaged must be as it was, whatever else has been written. */
    @ParameterizedTest
    @EnumSource
    void namesTheBlockOrCopesWhenBytesAreOverwritten(Specimen specimen) throws IOException {
        on(specimen, (index, original, tids) -> {
            SplittableRandom random = new SplittableRandom(specimen.name().hashCode());
            int refused = 0;
            for (int trial = 0; trial < Integer.getInteger("coldvac.index.mutations", 12); trial++) {
                index.restore(original);
                int target = trial == 0 ? 0 : random.nextInt(original.length / Page.BYTES);
                boolean wholeSpecial = trial == 0;
                index.patch((block, page) -> {
                    if (block == target) {
                        overwrite(page, random, wholeSpecial);
                    }
                });
                byte[] damaged = index.bytes();
                try {
                    index.vacuum(1, 0, some(tids));
                } catch (ColdvacException e) {
                    assertThat(e.code()).as(e.getMessage()).isEqualTo(ErrorCode.CORRUPT_PAGE);
                    assertThat(e.file()).isNotNull();
                    if (requireNonNull(e.block()) == target && e.getMessage().contains("item")) {
                        int from = target * Page.BYTES;
                        assertThat(Arrays.mismatch(
                                        index.bytes(), from, from + Page.BYTES, damaged, from, from + Page.BYTES))
                                .isEqualTo(-1);
                    }
                    refused++;
                }
            }
            assertThat(refused).isPositive();
        });
    }

    /** Aims at the parts that hold lengths and links. */
    private static void overwrite(Page page, SplittableRandom random, boolean wholeSpecial) {
        if (wholeSpecial) {
            page.putI64(Page.BYTES - 8, 0);
            return;
        }
        int at = switch (random.nextInt(4)) {
            case 0 -> Page.BYTES - 16 + random.nextInt(16);
            case 1 -> 12 + random.nextInt(68);
            case 2 -> Math.min(Page.BYTES - 1, page.upper() + random.nextInt(32));
            default -> 12 + random.nextInt(Page.BYTES - 12);
        };
        page.putU8(at, random.nextBoolean() ? page.u8(at) ^ 1 << random.nextInt(8) : random.nextInt(256));
    }
}
