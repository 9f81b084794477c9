package io.coldvac.engine.shrink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coldvac.differential.Comparison;
import io.coldvac.engine.custody.WalMode;
import io.coldvac.engine.io.ForwardingStorage;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.io.StorageFile;
import io.coldvac.engine.vacuum.JobControl;
import io.coldvac.engine.vacuum.Phase;
import io.coldvac.engine.vacuum.TableProgress;
import io.coldvac.engine.vacuum.Vacuum;
import io.coldvac.engine.vacuum.request.VacuumOptions;
import io.coldvac.engine.vacuum.request.VacuumRequest;
import io.coldvac.engine.vacuum.result.VacuumResult;
import io.coldvac.testing.Clusters;
import io.coldvac.testing.Engine;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** How a job with {@code full} goes about its work. */
class ShrinkJobTest {
    private static final int SMALL_TABLES = 60;
    private static final VacuumOptions FULL =
            VacuumOptions.builder().full(true).wal(WalMode.NONE).build();
    private static final TestCluster BASE =
            TestCluster.create(Postgres.newest(), true).start();

    static {
        BASE.sql("""
                create table t as select g as id, repeat('p', 150) as pad from generate_series(1, 30000) g;
                create index t_id on t (id);
                vacuum t;
                delete from t where id %% 3 > 0;
                select format('create table small_%%s (id int primary key); insert into small_%%1$s select generate_series(1, 900);
                    delete from small_%%1$s where id %%%% 2 = 0', g) from generate_series(1, %d) g \\gexec
                """.formatted(SMALL_TABLES));
        BASE.stop();
    }

    @AfterAll
    static void removeCluster() {
        BASE.close();
    }

    private static VacuumResult shrink(Storage storage, TestCluster cluster, JobControl control) {
        return new Vacuum(storage)
                .run(new VacuumRequest(Engine.location(cluster), "postgres", List.of("t"), FULL), control);
    }

    /** Runs {@code hook} with the name of each file that is created or renamed. */
    private static Storage watching(Consumer<String> hook) {
        return new ForwardingStorage(Clusters.STORAGE) {
            @Override
            protected StorageFile wrap(StorageFile file) {
                return file;
            }

            @Override
            public StorageFile create(Path file, Path like) throws IOException {
                hook.accept(String.valueOf(file.getFileName()));
                return super.create(file, like);
            }

            @Override
            public void rename(Path from, Path to) throws IOException {
                hook.accept(String.valueOf(from.getFileName()));
                super.rename(from, to);
            }
        };
    }

    @Test
    void progressPassesThroughThePhasesAndHasAnEta() {
        try (TestCluster cluster = BASE.copy()) {
            JobControl control = new JobControl();
            List<TableProgress> seen = new CopyOnWriteArrayList<>();
            shrink(watching(_ -> seen.addAll(control.tables())), cluster, control);

            seen.removeIf(table -> !table.relname().equals("public.t"));
            assertThat(seen.stream().map(TableProgress::phase).distinct())
                    .containsExactly(Phase.MEASURING_INDEXES, Phase.MOVING_ROWS, Phase.REWRITING_INDEXES);
            assertThat(seen).allSatisfy(table -> {
                assertThat(table.mode()).isEqualTo("full");
                assertThat(table.heapBlksScanned()).isEqualTo(table.heapBlksTotal());
                assertThat(table.etaSeconds()).isNotNegative();
            });
            assertThat(seen.stream().map(TableProgress::percent)).isSorted().doesNotContain(0.0);
            assertThat(seen.getFirst().percent()).isLessThan(50);
            assertThat(seen.getLast().percent()).isEqualTo(100);
        }
    }

    @Test
    void theAdviceForAPendingListThatStaysGivesItsSpaceBack() {
        try (TestCluster cluster = BASE.copy().start()) {
            cluster.sql("""
                    drop table t;
                    create table t (id int, hosts inet[]);
                    create index "t's hosts" on t using gin (hosts);
                    insert into t select g, array['10.0.0.0'::inet + g % 50] from generate_series(1, 30000) g;
                    delete from t where id % 2 = 0;
                    analyze t;
                    """);
            VacuumResult result = shrink(Clusters.STORAGE, cluster.stop(), new JobControl());

            String size = "select pg_indexes_size('t')";
            long shrunk = Long.parseLong(cluster.start().sql(size));
            assertThat(result.todo()).singleElement().satisfies(todo -> cluster.sql(todo.sql()));
            String advised = cluster.sql(size);
            cluster.sql("vacuum full t");
            assertThat(advised).isEqualTo(cluster.sql(size));
            assertThat(Long.parseLong(advised)).isLessThan(shrunk / 2);
        }
    }

    @Test
    void smallTablesCountAsDoneOnlyOnceTheyAreShrunk() {
        try (TestCluster cluster = BASE.copy()) {
            JobControl control = new JobControl();
            List<Phase> phases = new CopyOnWriteArrayList<>();
            List<Integer> done = new CopyOnWriteArrayList<>();
            Storage storage = watching(_ -> control.tables().forEach(table -> {
                phases.add(table.phase());
                done.add(control.tablesDone());
            }));
            List<String> tables = List.of("small_1", "small_2");
            new Vacuum(storage).run(new VacuumRequest(Engine.location(cluster), "postgres", tables, FULL), control);

            assertThat(phases).containsSubsequence(Phase.MOVING_ROWS, Phase.REWRITING_INDEXES);
            assertThat(done).containsOnly(0);
            assertThat(control.tables()).isEmpty();
            assertThat(control.tablesDone()).isEqualTo(2);
            assertThat(control.percent()).isEqualTo(100);
        }
    }

    @Test
    void smallTablesShareTheirSyncsAndAnIndexMayOutgrowItsEarlyFiles() {
        try (TestCluster cluster = BASE.copy()) {
            cluster.start().sql("alter index t_id set (fillfactor = 10)");

            VacuumResult result = Comparison.of(cluster)
                    .options(FULL.toBuilder())
                    .probes("select id from t where id > 0", "select id from small_7 where id > 0")
                    .againstVacuumFull(true);

            assertThat(result.relations())
                    .filteredOn(table -> table.mode().equals("full"))
                    .hasSize(SMALL_TABLES + 1);
            assertThat(result.io().syncs()).isLessThan(3L * SMALL_TABLES);
        }
    }

    @Test
    void afterRecoveryAnyJobPutsPgClassRight() {
        try (TestCluster recovered = BASE.copy()) {
            AtomicInteger failures = new AtomicInteger();
            Storage failing = watching(name -> {
                if (name.startsWith("rewritten-") && failures.getAndIncrement() == 0) {
                    throw new IllegalStateException("cut off");
                }
            });
            assertThatThrownBy(() -> shrink(failing, recovered, new JobControl()))
                    .hasMessageContaining("left to recovery");

            for (VacuumOptions next : List.of(FULL, VacuumOptions.builder().build())) {
                try (TestCluster cluster = recovered.copy()) {
                    Engine.vacuum(cluster, next, "postgres", "t");
                    assertThat(cluster.start().sql("""
                            select relpages = pg_relation_size(oid) / 8192, relpages < 300, relallvisible = relpages,
                                abs(reltuples - 10000) < 100, abs(pg_stat_get_live_tuples(oid) - 10000) < 100
                            from pg_class where relname = 't'
                            """)).isEqualTo("t|t|t|t|t");
                }
            }
        }
    }
}
