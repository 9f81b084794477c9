package io.coldvac.engine.slice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.coldvac.engine.check.CheckRequest;
import io.coldvac.engine.custody.Recovery;
import io.coldvac.engine.custody.WalMode;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.io.FileStorage;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.engine.layout.SliceManifest;
import io.coldvac.engine.log.SliceLog;
import io.coldvac.engine.page.ScanOptions;
import io.coldvac.engine.vacuum.JobControl;
import io.coldvac.engine.vacuum.Vacuum;
import io.coldvac.engine.vacuum.request.VacuumOptions;
import io.coldvac.engine.vacuum.request.VacuumRequest;
import io.coldvac.engine.vacuum.result.VacuumResult;
import io.coldvac.engine.verify.Verifier;
import io.coldvac.engine.work.WorkControl;
import io.coldvac.testing.Engine;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.Scratch;
import io.coldvac.testing.ServerAccount;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A table that goes away as a slice and comes back ends up as if it had been vacuumed in place. */
class SliceTest {
    private static final Storage STORAGE = new FileStorage();
    private static final Map<Postgres, TestCluster> BASES = new HashMap<>();

    /** So little memory that the indexes take several rounds, in which one page changes more than once. */
    private static final VacuumOptions ROUNDS = VacuumOptions.builder()
            .maintenanceWorkMemBytes(VacuumOptions.MIN_WORK_MEM_BYTES)
            .parallel(0)
            .build();

    private static final VacuumOptions FREEZE =
            VacuumOptions.builder().freeze(true).build();

    private static final String FIGURES = """
            select relname, relpages, reltuples, relallvisible, relfrozenxid, pg_relation_size(oid) from pg_class
            where oid >= 16384 and relkind in ('r', 'i', 't') order by 1;
            select * from pgstattuple('t');
            select * from pg_visibility_map_summary('t');
            select count(*), md5(string_agg(t::text, '' order by id)) from t""";

    @AutoClose
    private final Scratch scratch = Scratch.create();

    private final Path slice = scratch.resolve("slice");

    @AfterAll
    static void removeBases() {
        BASES.values().forEach(TestCluster::close);
    }

    private static TestCluster origin(Postgres postgres) {
        return BASES.computeIfAbsent(postgres, SliceTest::build).copy();
    }

    private static TestCluster build(Postgres postgres) {
        TestCluster cluster = TestCluster.initdb(postgres, "--wal-segsize=1", "--data-checksums")
                .configure("wal_keep_size = 100MB", "vacuum_freeze_min_age = 7", "primary_conninfo = 'password=secret'")
                .start();
        cluster.sql("""
                create extension pgstattuple; create extension pg_visibility;
                create tablespace far location '%s';
                create table other as select generate_series(1, 100) as id;
                delete from other where id > 50;
                create table t (id int primary key, tags int[], body text);
                alter table t alter body set storage external;
                create index on t using gin (tags) tablespace far;
                insert into t select i, array[i %% 50], repeat('x', case when i %% 500 = 0 then 5000 else 40 end)
                from generate_series(1, 20000) i;
                delete from t where id %% 3 = 0 or id between 4000 and 8000 or id > 15000;
                """.formatted(cluster.newDirectory("far")));
        return cluster.stop();
    }

    private static SliceSummary export(TestCluster origin, Path target, String... tables) {
        return new SliceExport(STORAGE)
                .toPath(new SliceRequest(Engine.location(origin), null, List.of(tables)), target, new WorkControl());
    }

    private void vacuumSlice(VacuumOptions options, JobControl control) {
        VacuumResult result = new Vacuum(STORAGE)
                .run(new VacuumRequest(ClusterLocation.of(slice), null, List.of(), options), control);
        assertThat(result.failures()).isEmpty();
    }

    private TestCluster originWithVacuumedSlice(String... settings) {
        TestCluster origin = origin(Postgres.newest());
        if (settings.length > 0) {
            origin.configure(settings).start().stop();
        }
        export(origin, slice, "t");
        vacuumSlice(ROUNDS, new JobControl());
        return origin;
    }

    private ApplyResult apply(TestCluster origin, WalMode wal, WorkControl work) {
        return new SliceApply(STORAGE, false).run(slice, Engine.location(origin), wal, work);
    }

    private static String refusal(ErrorCode code, ThrowingCallable call) {
        ColdvacException refusal = catchThrowableOfType(ColdvacException.class, call);
        assertThat(refusal).isNotNull();
        assertThat(refusal.code()).as(refusal.getMessage()).isEqualTo(code);
        return refusal.getMessage();
    }

    private String refusedApply(TestCluster origin, ErrorCode code) {
        SortedMap<String, String> before = origin.fingerprint();
        String message = refusal(code, () -> apply(origin, WalMode.FULL, new WorkControl()));
        assertThat(origin.fingerprint()).isEqualTo(before);
        return message;
    }

    private static void assertSound(TestCluster cluster) {
        CheckRequest request =
                new CheckRequest(Engine.location(cluster), "postgres", List.of("t"), ScanOptions.DEFAULT);
        assertThat(new Verifier(STORAGE).run(request, new WorkControl()).findings())
                .isEmpty();
    }

    /** Lets this many writes through and then refuses every other, so that nothing is tidied up, as in a crash. */
    private static <T extends WorkControl> T dyingAfter(int writes, T control) {
        AtomicInteger left = new AtomicInteger(writes);
        control.setWriteGuard(() -> {
            if (left.getAndDecrement() <= 0) {
                throw new ColdvacException(ErrorCode.LEASE_LOST, "cut off");
            }
        });
        return control;
    }

    @ParameterizedTest
    @MethodSource("io.coldvac.testing.Postgres#formats")
    void twoJobsOnASliceReachTheOriginAndItsStandby(Postgres postgres) throws IOException {
        try (TestCluster origin = origin(postgres);
                TestCluster inPlace = origin.copy();
                TestCluster standby = origin.copy()) {
            SliceSummary summary = export(origin, slice, "t");
            assertThat(summary.tables()).hasSize(2).startsWith("public.t");
            assertThat(slice.resolve("postgresql.conf")).hasContent("vacuum_freeze_min_age = '7'");
            for (VacuumOptions options : List.of(ROUNDS, FREEZE)) {
                vacuumSlice(options, new JobControl());
                Engine.vacuum(inPlace, options.toBuilder().wal(WalMode.NONE).build(), "postgres", "t");
            }

            assertThat(apply(origin, WalMode.FULL, new WorkControl()).pagesWritten())
                    .isPositive();

            assertSound(origin);
            String expected = inPlace.start().sql(FIGURES);
            assertThat(origin.start().sql(FIGURES)).isEqualTo(expected);
            origin.tool("pg_amcheck", "--install-missing", "--heapallindexed", "-t", "t");
            ServerAccount.give(Files.createFile(standby.dataDirectory().resolve("standby.signal")));
            standby.configure("primary_conninfo = '" + origin.connectionString() + "'")
                    .start();
            String caughtUp =
                    "select pg_last_wal_replay_lsn() >= '" + origin.sql("select pg_current_wal_flush_lsn()") + "'";
            Awaitility.await()
                    .atMost(Duration.ofMinutes(2))
                    .until(() -> standby.sql(caughtUp).equals("t"));
            assertThat(standby.sql(FIGURES)).isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @EnumSource(WalMode.class)
    void theOriginIsSoundWhereverAnApplyStops(WalMode wal) {
        originWithVacuumedSlice().close();
        int stops = 0;
        for (int writes = 2; ; writes += 2, stops++) {
            try (TestCluster origin = origin(Postgres.newest())) {
                WorkControl control = dyingAfter(writes, new WorkControl());
                ColdvacException stop = catchThrowableOfType(ColdvacException.class, () -> apply(origin, wal, control));
                Recovery.recover(STORAGE, Engine.location(origin));
                assertSound(origin);
                if (stop == null) {
                    break;
                }
                assertThat(stop.code()).isEqualTo(ErrorCode.LEASE_LOST);
            }
        }
        assertThat(stops).isGreaterThan(5);
    }

    @Test
    void aJobThatDiesOnASliceLosesNothing() throws IOException {
        try (TestCluster origin = origin(Postgres.newest())) {
            export(origin, slice, "t");
            VacuumResult died = new Vacuum(STORAGE)
                    .run(
                            new VacuumRequest(ClusterLocation.of(slice), null, List.of(), ROUNDS),
                            dyingAfter(8, new JobControl()));
            assertThat(died.failures()).extracting(ColdvacException::code).containsExactly(ErrorCode.LEASE_LOST);
            Files.write(
                    slice.resolve(SliceLog.FILE),
                    "half of a record that never was synced".getBytes(StandardCharsets.US_ASCII),
                    StandardOpenOption.APPEND);
            refusedApply(origin, ErrorCode.RECOVERY_NEEDED);

            vacuumSlice(FREEZE, new JobControl());
            apply(origin, WalMode.NONE, new WorkControl());

            assertSound(origin);
            String heap = origin.start().sql("select pg_relation_filepath('t')");
            assertThat(afterLsnsAndChecksums(origin.dataDirectory().resolve(heap)))
                    .isEqualTo(afterLsnsAndChecksums(slice.resolve(heap)));
            assertThat(origin.sql("select tuple_count, dead_tuple_count from pgstattuple('t')"))
                    .isEqualTo("7332|0");
        }
    }

    @Test
    void refusesASliceWithAnythingMissing() throws IOException {
        try (TestCluster origin = originWithVacuumedSlice()) {
            SliceManifest manifest = SliceManifest.read(STORAGE, slice).orElseThrow();
            List<String> names =
                    new ArrayList<>(List.of(SliceManifest.FILE, SliceLog.FILE, "pg_twophase", "pg_replslot"));
            manifest.files().forEach(file -> names.add(file.path()));
            for (String name : names) {
                Path aside = Files.move(slice.resolve(name), scratch.resolve("aside"));
                assertThatThrownBy(() -> vacuumSlice(FREEZE, new JobControl()))
                        .isInstanceOf(ColdvacException.class)
                        .hasMessageContaining(name);
                assertThatThrownBy(() -> apply(origin, WalMode.FULL, new WorkControl()))
                        .hasMessageContaining(name);
                Files.move(aside, slice.resolve(name));
            }
            assertThat(refusal(
                            ErrorCode.TABLE_NOT_FOUND,
                            () -> new Vacuum(STORAGE)
                                    .run(
                                            new VacuumRequest(
                                                    ClusterLocation.of(slice), null, List.of("other"), FREEZE),
                                            new JobControl())))
                    .contains("slice");
        }
    }

    @Test
    void refusesADamagedSliceBeforeItWrites() throws IOException {
        try (TestCluster origin = originWithVacuumedSlice()) {
            for (String name : List.of(SliceLog.FILE, SliceManifest.FILE, "pg_xact/0000")) {
                Path file = slice.resolve(name);
                byte[] good = Files.readAllBytes(file);
                byte[] flipped = good.clone();
                flipped[good.length - 20] ^= 1;
                for (byte[] bad : List.of(flipped, Arrays.copyOf(good, good.length - 1))) {
                    Files.write(file, bad);
                    assertThat(refusedApply(origin, ErrorCode.SLICE_INCOMPLETE)).contains(name);
                }
                Files.write(file, good);
            }
            Path manifest = slice.resolve(SliceManifest.FILE);
            Files.writeString(manifest, Files.readString(manifest).replace("coldvac slice 1", "coldvac slice 2"));
            assertThat(refusedApply(origin, ErrorCode.UNSUPPORTED_FORMAT)).contains("version 2");
        }
    }

    @Test
    void refusesAnOriginThatHasMovedOn() {
        // Only at this level does a job without WAL leave the control file alone.
        try (TestCluster origin = originWithVacuumedSlice("wal_level = minimal", "max_wal_senders = 0");
                TestCluster restarted = origin.copy().start().stop();
                TestCluster vacuumed = origin.copy();
                TestCluster stranger = TestCluster.create(Postgres.newest())) {
            assertThat(refusedApply(restarted, ErrorCode.IMAGE_CHANGED)).contains("control file");
            assertThat(refusedApply(stranger, ErrorCode.IMAGE_CHANGED)).contains("another cluster");
            Engine.vacuum(vacuumed, FREEZE.toBuilder().wal(WalMode.NONE).build(), "postgres", "t");
            assertThat(refusedApply(vacuumed, ErrorCode.IMAGE_CHANGED)).contains("without WAL");

            // A job on another table leaves the slice good, and keeps its own figures.
            Engine.vacuum(origin, FREEZE.toBuilder().wal(WalMode.NONE).build(), "postgres", "other");
            apply(origin, WalMode.FULL, new WorkControl());
            assertThat(refusedApply(origin, ErrorCode.IMAGE_CHANGED)).contains("applied already");
            assertThat(origin.start()
                            .sql("select reltuples from pg_class where relname in ('other', 't') order by relname"))
                    .isEqualTo("50\n7332");
        }
    }

    @Test
    void anExportChangesNothingAndOverwritesNothing() {
        try (TestCluster origin = origin(Postgres.newest())) {
            SortedMap<String, String> before = origin.fingerprint();
            Path archive = scratch.resolve("t.tar.zst");
            refusal(ErrorCode.TABLE_NOT_FOUND, () -> export(origin, archive, "nope"));
            refusal(ErrorCode.INVALID_REQUEST, () -> export(origin, slice, "pg_database"));
            refusal(
                    ErrorCode.INVALID_REQUEST,
                    () -> export(origin, origin.dataDirectory().resolve("slice"), "t"));
            assertThat(scratch.path()).isEmptyDirectory();

            export(origin, archive, "t", "other");
            refusal(ErrorCode.INVALID_REQUEST, () -> export(origin, archive, "t"));
            ApplyResult result = new SliceApply(STORAGE, false)
                    .run(archive, Engine.location(origin), WalMode.FULL, new WorkControl());

            assertThat(result.warnings()).singleElement().asString().contains("nothing to put back");
            assertThat(origin.fingerprint()).isEqualTo(before);
        }
    }

    private static byte[] afterLsnsAndChecksums(Path file) throws IOException {
        byte[] pages = Files.readAllBytes(file);
        for (int page = 0; page < pages.length; page += Page.BYTES) {
            Arrays.fill(pages, page, page + Long.BYTES + Short.BYTES, (byte) 0);
        }
        return pages;
    }
}
