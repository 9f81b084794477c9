package io.coldvac.engine.index;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.page.EditPass;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Indexes so large that the structural pass has many parts. */
class StructuralPartsTest {
    private static final int STOPS = 12;

    @AutoClose
    private static final TestCluster CLUSTER = withIndexes();

    private static TestCluster withIndexes() {
        TestCluster cluster = TestCluster.create(Postgres.newest()).start();
        cluster.sql("""
                create unlogged table t (id int, v int);
                insert into t select g, g % 1500 from generate_series(1, 900000) g;
                create index btree on t (id) with (fillfactor = 70);
                create index hash on t using hash (v);
                """);
        return cluster.stop();
    }

    /** The log may end after any batch, however the workers' batches were interleaved. */
    @ParameterizedTest
    @ValueSource(strings = {"btree", "hash"})
    void manyWorkersKeepTheIndexSoundAndEndWithTheBytesOfOne(String name) throws IOException {
        StoredIndex index = new StoredIndex(CLUSTER, name);
        byte[] original = index.bytes();
        long[] tids = index.read().tids();
        LongPredicate dead = tid -> tid > tids[tids.length / 10] && tid < tids[tids.length * 8 / 10];
        long[] live = Arrays.stream(tids).filter(dead.negate()).toArray();
        IndexStats serial = index.vacuum(1, 0, dead).stats();
        assertThat(serial.pagesNewlyDeleted()).isGreaterThan(4 * EditPass.PART_PAGES);
        byte[] expected = index.bytes();

        index.restore(original);
        StoredIndex.Run run = index.vacuum(16, 0, dead);
        assertThat(run.stats()).isEqualTo(serial);
        assertThat(Arrays.mismatch(index.bytes(), expected)).isEqualTo(-1);

        index.restore(original);
        List<StoredIndex.Step> steps = run.steps();
        for (int stop = 0; stop < STOPS; stop++) {
            Map<Integer, byte[]> pages = new HashMap<>();
            steps.subList(steps.size() * stop / STOPS, steps.size() * (stop + 1) / STOPS)
                    .forEach(step -> pages.putAll(step.pages()));
            index.apply(new StoredIndex.Step(pages));
            StoredIndex.Contents contents = index.read();
            assertThat(contents.faults()).isEmpty();
            assertThat(Arrays.mismatch(
                            Arrays.stream(contents.tids()).filter(dead.negate()).toArray(), live))
                    .isEqualTo(-1);
        }
        assertThat(Arrays.mismatch(index.bytes(), expected)).isEqualTo(-1);
    }
}
