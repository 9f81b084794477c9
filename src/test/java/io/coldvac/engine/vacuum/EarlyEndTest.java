package io.coldvac.engine.vacuum;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.custody.WalMode;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.io.FileStorage;
import io.coldvac.engine.io.ForwardingFile;
import io.coldvac.engine.io.ForwardingStorage;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.io.StorageFile;
import io.coldvac.engine.page.ScanOptions;
import io.coldvac.engine.vacuum.request.VacuumOptions;
import io.coldvac.engine.vacuum.request.VacuumRequest;
import io.coldvac.engine.vacuum.result.RelationResult;
import io.coldvac.engine.vacuum.result.VacuumReport;
import io.coldvac.engine.vacuum.result.VacuumResult;
import io.coldvac.testing.Engine;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A job that ends early reports what PostgreSQL then finds. */
class EarlyEndTest {
    private static final int ROWS = 12_000;
    private static final int DEAD_ROWS = ROWS / 4;
    private static final int SOUND_BLOCKS = 300;
    private static final VacuumOptions SERIAL =
            VacuumOptions.builder().parallel(0).freeze(true).build();

    @AutoClose
    private static final TestCluster TEMPLATE = template();

    private static TestCluster template() {
        TestCluster cluster = TestCluster.initdb(Postgres.newest(), "--data-checksums", "--wal-segsize=1")
                .configure("min_wal_size = 2MB", "max_wal_size = 4MB", "autovacuum = off")
                .start();
        cluster.sql("create extension pageinspect; create extension pg_visibility");
        for (String table : List.of("plain", "indexed")) {
            cluster.sql("create table %s as select g as id, ''::char(300) as pad from generate_series(1, %d) g"
                    .formatted(table, ROWS));
        }
        cluster.sql("create index on indexed (id)");
        cluster.sql("delete from plain where id % 4 = 0; delete from indexed where id % 4 = 0");
        return cluster.stop();
    }

    @ParameterizedTest
    @CsvSource({"plain, SCANNING_HEAP, 0", "indexed, VACUUMING_HEAP, " + DEAD_ROWS})
    void aCancelledJobAndItsDryRun(String table, Phase phase, long indexEntries) {
        try (TestCluster cluster = TEMPLATE.copy()) {
            VacuumOptions dryRun = SERIAL.toBuilder().dryRun(true).build();
            VacuumResult dry = Engine.attempt(cluster, dryRun, cancellingIn(phase), "postgres", table);
            VacuumResult real = Engine.attempt(cluster, SERIAL, cancellingIn(phase), "postgres", table);

            assertThat(real.cancelled()).isTrue();
            assertThat(dry.relations())
                    .usingRecursiveComparison()
                    .ignoringFields("phaseMillis")
                    .isEqualTo(real.relations());
            assertThat(real.relations().getFirst().indexes().stream()
                            .mapToLong(RelationResult.IndexResult::tuplesRemoved)
                            .sum())
                    .isEqualTo(indexEntries);
            assertThat(VacuumReport.render(real)).contains("stopped vacuuming postgres.public." + table);
            requirePartlyDoneAsReported(cluster, real);
        }
    }

    private static JobControl cancellingIn(Phase phase) {
        JobControl control = new JobControl();
        AtomicInteger runs = new AtomicInteger();
        control.setThrottle((_, _, _) -> {
            if (control.tables().stream().anyMatch(row -> row.phase() == phase) && runs.incrementAndGet() == 3) {
                control.cancel();
            }
            return 0;
        });
        return control;
    }

    @Test
    void aTableThatFailsInTheMiddleOfARun() throws IOException {
        try (TestCluster cluster = TEMPLATE.copy()) {
            Path heap = cluster.dataDirectory()
                    .resolve(cluster.start()
                            .sql("select pg_relation_filepath('plain')")
                            .strip());
            cluster.stop();
            flipAByte(heap);
            VacuumResult result = Engine.attempt(cluster, SERIAL, new JobControl(), "postgres", "plain");
            flipAByte(heap);

            assertThat(result.failures()).hasSize(1);
            requirePartlyDoneAsReported(cluster, result);
        }
    }

    private static void flipAByte(Path heap) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(heap.toFile(), "rw")) {
            long position = (SOUND_BLOCKS + 1L) * Page.BYTES - 1;
            file.seek(position);
            int old = file.read();
            file.seek(position);
            file.write(~old);
        }
    }

    @ParameterizedTest
    @CsvSource({"FULL, true", "FULL, false", "NONE, true", "NONE, false"})
    void aJobWhoseStorageFailsHalfWayThroughAWrite(WalMode wal, boolean inMemory) {
        JobControl control = new JobControl();
        AtomicBoolean struck = new AtomicBoolean();
        Storage storage = new ForwardingStorage(new FileStorage()) {
            @Override
            public boolean isInMemory(Path directory) {
                return inMemory;
            }

            @Override
            protected StorageFile wrap(StorageFile file) {
                return new ForwardingFile(file) {
                    @Override
                    public void write(MemorySegment source, long position) throws IOException {
                        if (control.io().summary().bytesWritten() > 0 && !struck.getAndSet(true)) {
                            super.write(source.asSlice(0, source.byteSize() / 2), position);
                            throw new IOException("Input/output error");
                        }
                        super.write(source, position);
                    }
                };
            }
        };
        // With room for only a few batches, the workers cannot be at the end before the first one is written.
        VacuumOptions options = SERIAL.toBuilder()
                .wal(wal)
                .scan(new ScanOptions(0, 1, ScanOptions.RUN_BLOCKS, 1 << 20))
                .build();
        try (TestCluster cluster = TEMPLATE.copy()) {
            VacuumRequest request = new VacuumRequest(Engine.location(cluster), "postgres", List.of("plain"), options);
            VacuumResult result = new Vacuum(storage).run(request, control);

            assertThat(result.failures()).extracting(ColdvacException::code).containsExactly(ErrorCode.IO_ERROR);
            requirePartlyDoneAsReported(cluster, result);
        }
    }

    /** Reads the pages raw, since a query would prune them. */
    private static void requirePartlyDoneAsReported(TestCluster cluster, VacuumResult result) {
        assertThat(result.relations()).hasSize(1);
        RelationResult table = result.relations().getFirst();
        assertThat(table.unfinished()).isTrue();
        assertThat(table.tuplesRemoved()).isBetween(1L, DEAD_ROWS - 1L);
        String found = cluster.start().sql("""
                select concat_ws(' ', %2$d - count(*) filter (where lp_flags = 1),
                    count(*) filter (where t_infomask & 768 = 768), max(block) + 1,
                    (select all_visible from pg_visibility_map_summary('%1$s')),
                    (select relfrozenxid from pg_class where oid = '%1$s'::regclass))
                from generate_series(0, pg_relation_size('%1$s') / 8192 - 1) block,
                    heap_page_items(get_raw_page('%1$s', block::int))""".formatted(table.name(), ROWS));
        assertThat(found.strip())
                .isEqualTo(
                        "%d %d %d %d %d",
                        table.tuplesRemoved(),
                        table.tuplesFrozen(),
                        table.pagesAfter(),
                        table.pagesAllVisible(),
                        table.frozenXidAfter());
    }
}
