package io.coldvac.engine.page;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.admission.Admission;
import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.io.FileStorage;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.relation.RelationFile;
import io.coldvac.engine.work.WorkControl;
import io.coldvac.testing.Engine;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each page carries a number in its last word, and the test keeps the same numbers in an array. */
class PageEditorTest {
    private static final Storage STORAGE = new FileStorage();
    private static final int NUMBER = Page.BYTES - Long.BYTES;

    @AutoClose
    private static final TestCluster CLUSTER = TestCluster.create(Postgres.newest());

    private static final Cluster STOPPED = withTable();

    private static Cluster withTable() {
        CLUSTER.start().sql("create unlogged table t (a bigint); insert into t select generate_series(1, 100000)");
        return Admission.open(STORAGE, Engine.location(CLUSTER.stop()));
    }

    /** The table is several times the editor's memory, and announced stretches are read before they are changed. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4})
    void everyReadSeesTheLastChange(int seed) {
        Random random = new Random(seed);
        RelationFile table = STOPPED.tables(STOPPED.database("postgres")).stream()
                .filter(candidate -> candidate.file().name().equals("public.t"))
                .findFirst()
                .orElseThrow()
                .file();
        try (PageStore store =
                        PageStore.dryRun(STORAGE, STOPPED.control(), ScanOptions.DEFAULT, new WorkControl(), null);
                Fork fork = store.open(table, ForkType.MAIN)) {
            long[] expected = numbers(fork);
            EditPass.run(store, fork, editor -> {
                for (int stretch = 0; stretch < 60; stretch++) {
                    int first = random.nextInt(expected.length - 40);
                    editor.prefetch(IntStream.range(first, first + 40).toArray());
                    for (int step = 0; step < 300; step++) {
                        int block =
                                random.nextInt(4) == 0 ? first + random.nextInt(40) : random.nextInt(expected.length);
                        assertThat(editor.read(block).i64(NUMBER)).isEqualTo(expected[block]);
                        if (random.nextBoolean()) {
                            expected[block] = random.nextLong();
                            editor.begin(1);
                            editor.edit(block).putI64(NUMBER, expected[block]);
                        }
                    }
                }
            });
            assertThat(numbers(fork)).isEqualTo(expected);
        }
    }

    private static long[] numbers(Fork fork) {
        Page page = Page.allocate();
        long[] numbers = new long[fork.blocks()];
        for (int block = 0; block < numbers.length; block++) {
            fork.read(block, page);
            numbers[block] = page.i64(NUMBER);
        }
        return numbers;
    }
}
