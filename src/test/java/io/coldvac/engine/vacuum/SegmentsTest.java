package io.coldvac.engine.vacuum;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.vacuum.request.IndexCleanup;
import io.coldvac.engine.vacuum.request.VacuumOptions;
import io.coldvac.testing.BloatedCluster;
import io.coldvac.testing.Engine;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class SegmentsTest {
    private static final VacuumOptions DEFAULTS =
            VacuumOptions.builder().processToast(false).build();

    /** One row on each page, and a few more pages than a segment holds. */
    @Test
    void aTableOfTwoSegmentsIsVacuumedAcrossTheBorderAndTruncatedBackOverIt() throws IOException {
        try (TestCluster cluster = TestCluster.create(Postgres.newest()).start()) {
            cluster.sql("""
                    create extension pg_freespacemap;
                    create unlogged table t (id int primary key, pad char(900) default '') with (fillfactor = 10);
                    insert into t select generate_series(1, 132000);
                    analyze t;
                    delete from t where id % 1000 = 1 or id between 131060 and 131080""");
            Path first = BloatedCluster.heapFile(cluster.stop());
            Path second = Path.of(first + ".1");
            Path hidden = cluster.directory().resolve("hidden");

            Files.move(second, hidden);
            assertThat(Engine.attempt(cluster, DEFAULTS, new JobControl(), "postgres", "t")
                            .failures())
                    .singleElement()
                    .satisfies(failure -> assertThat(failure).hasMessageContaining("next segment is missing"));
            Files.move(hidden, second);

            VacuumOptions thorough =
                    DEFAULTS.toBuilder().indexCleanup(IndexCleanup.ON).build();
            assertThat(Engine.vacuum(cluster, thorough, "postgres", "t")
                            .relations()
                            .getFirst()
                            .deadItemsRemoved())
                    .isEqualTo(153);
            assertThat(cluster.start().sql("select count(*) from pg_freespace('t') where avail > 8000"))
                    .isEqualToIgnoringWhitespace("153");
            cluster.sql("delete from t where id > 130000");

            assertThat(Engine.vacuum(cluster.stop(), thorough, "postgres", "t")
                            .relations()
                            .getFirst()
                            .pagesAfter())
                    .isEqualTo(130_000);
            assertThat(second).isEmptyFile();
            assertThat(cluster.start()
                            .sql("insert into t select generate_series(200001, 202000); select count(*) from t"))
                    .isEqualToIgnoringWhitespace("131870");
        }
    }
}
