package io.coldvac.cli;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.cli.output.ExitCode;
import io.coldvac.cli.output.Terminal;
import io.coldvac.engine.custody.WalMode;
import io.coldvac.engine.io.FileStorage;
import io.coldvac.engine.io.ForwardingFile;
import io.coldvac.engine.io.ForwardingStorage;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.io.StorageFile;
import io.coldvac.engine.vacuum.JobControl;
import io.coldvac.engine.vacuum.Vacuum;
import io.coldvac.engine.vacuum.request.VacuumOptions;
import io.coldvac.engine.vacuum.request.VacuumRequest;
import io.coldvac.testing.Engine;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.ServerAccount;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Clusters whose files are not of one moment: no job may erase their rows, or the evidence. */
class InconsistencyTest {
    private static final Map<String, String> FILES = new HashMap<>();
    private static TestCluster earlier;
    private static TestCluster later;

    @BeforeAll
    static void build() {
        later = TestCluster.create(Postgres.newest()).start();
        later.sql("""
                create table bloated as select generate_series(1, 5000) a;
                delete from bloated where a % 2 = 0;
                create table z (a int primary key, body text);
                alter table z alter body set storage external;
                insert into z select generate_series(1, 1000);
                create table visible as select generate_series(1, 50000) a;
                create table mapped as select 1 a;
                create unlogged table inserted (a int);
                create unlogged table deleted as select 1 a;
                create unlogged table locked as select 1 a;
                create sequence counter;
                vacuum freeze z, visible""");
        earlier = later.stop().copy();
        later.start().sql("""
                begin; select from locked for key share; savepoint s; select from locked for update; commit;
                insert into z select generate_series(1001, 2000);
                insert into z values (0, repeat('x', 10000));
                delete from visible where a = 1;
                insert into inserted values (1);
                delete from deleted;
                select nextval('counter');
                vacuum mapped;
                create role visitor;
                alter database postgres connection limit 50;
                alter table bloated rename to renamed""");
        later.sql("""
                select relname, pg_relation_filepath(oid) from pg_class where relkind in ('r', 'i', 'S') union all
                select 'toast', pg_relation_filepath(reltoastrelid) from pg_class where relname = 'z' union all
                select 'map', pg_relation_filepath('mapped') || '_vm'""").lines().map(line -> line.split("\\|", -1)).forEach(columns -> FILES.put(columns[0], columns[1]));
        later.stop();
    }

    @AfterAll
    static void drop() {
        earlier.close();
        later.close();
    }

    @ParameterizedTest
    @CsvSource({
        "z, past the end of WAL",
        "z_pkey, past the end of WAL",
        "toast, past the end of WAL",
        "map, past the end of WAL",
        "visible, past the end of WAL",
        "counter, past the end of WAL",
        "pg_authid, past the end of WAL",
        "pg_class, past the end of WAL",
        "pg_database, past the end of WAL",
        "inserted, has xmin",
        "deleted, has xmax",
        "locked, has multixact"
    })
    void aLaterFileOfAnyKindStopsAJobOnAnotherTable(String relation, String evidence) throws IOException {
        try (TestCluster mixed = mixed(relation)) {
            Map<String, String> before = mixed.fingerprint();

            assertThat(run(ExitCode.DAMAGED, "vacuum", mixed, "-t", "bloated"))
                    .contains(FILES.get(relation), evidence, "--ignore-inconsistency");
            assertThat(run(ExitCode.DAMAGED, "verify", mixed, "-t", "bloated")).contains(FILES.get(relation), evidence);

            assertThat(mixed.fingerprint()).isEqualTo(before);
        }
    }

    @Test
    void everyKindOfJobReportsItUntilItIsOverridden() throws IOException {
        try (TestCluster mixed = mixed("z")) {
            Map<String, String> before = mixed.fingerprint();
            assertThat(run(ExitCode.DAMAGED, "vacuum", mixed, "--json")).contains("future_page", "public.z");
            run(ExitCode.DAMAGED, "vacuum", mixed, "--wal=none");
            run(ExitCode.DAMAGED, "vacuum", mixed, "--dry-run", "-t", "bloated");
            run(ExitCode.DAMAGED, "vacuum", mixed, "-d", "template1");
            run(ExitCode.DAMAGED, "verify", mixed);
            assertThat(mixed.fingerprint()).isEqualTo(before);

            run(ExitCode.OK, "verify", mixed, "-t", "bloated", "--ignore-inconsistency");
            run(ExitCode.OK, "vacuum", mixed, "-t", "bloated", "--ignore-inconsistency");
            assertThat(mixed.fingerprint()).isNotEqualTo(before);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aJobThatIsCancelledBeforeItHasLookedWritesNothing(WalMode wal) throws IOException {
        try (TestCluster mixed = mixed("z")) {
            Map<String, String> before = mixed.fingerprint();
            JobControl control = new JobControl();
            control.cancel();

            assertThat(Engine.attempt(mixed, VacuumOptions.builder().wal(wal).build(), control, null)
                            .cancelled())
                    .isTrue();

            assertThat(mixed.fingerprint()).isEqualTo(before);
        }
    }

    @Test
    void aServerThatRanMeanwhileDoesNotHideIt() throws IOException {
        try (TestCluster appended = mixed("z").start().stop();
                TestCluster skipped = mixed("visible").start().stop()) {
            run(ExitCode.DAMAGED, "vacuum", appended, "-t", "bloated");
            run(ExitCode.DAMAGED, "vacuum", skipped);
        }
    }

    @Test
    void ofAnotherTableThatTheServerHasRunWithOnlyTheEndIsRead() throws IOException {
        try (TestCluster cluster = earlier.copy()) {
            Path large = cluster.dataDirectory().resolve(FILES.get("visible")).toRealPath();
            LongAdder bytesRead = new LongAdder();
            Storage settled = new ForwardingStorage(new FileStorage()) {
                @Override
                public long changedSeconds(Path file) {
                    return 0;
                }

                @Override
                protected StorageFile wrap(StorageFile file) {
                    return file;
                }

                @Override
                public StorageFile open(Path path, boolean writable) throws IOException {
                    return new ForwardingFile(super.open(path, writable)) {
                        @Override
                        public void read(MemorySegment target, long position) throws IOException {
                            bytesRead.add(path.equals(large) ? target.byteSize() : 0);
                            super.read(target, position);
                        }
                    };
                }
            };
            VacuumRequest request = new VacuumRequest(
                    Engine.location(cluster),
                    null,
                    List.of("bloated"),
                    VacuumOptions.builder().build());

            assertThat(new Vacuum(settled).run(request, new JobControl()).failures())
                    .isEmpty();

            assertThat(bytesRead.sum()).isEqualTo(512 << 10).isLessThan(Files.size(large));
        }
    }

    @Test
    void aSliceOfAnotherTableIsNotApplied() throws IOException {
        try (TestCluster mixed = mixed("z")) {
            Path slice = mixed.directory().resolve("slice");
            run(ExitCode.OK, "slice", mixed, "-t", "bloated", "-o", slice);
            run(ExitCode.OK, "vacuum", slice);
            Map<String, String> before = mixed.fingerprint();

            assertThat(run(ExitCode.DAMAGED, "apply", mixed, "--slice", slice)).contains("public.z");
            assertThat(mixed.fingerprint()).isEqualTo(before);

            run(ExitCode.OK, "apply", mixed, "--slice", slice, "--ignore-inconsistency");
        }
    }

    @ParameterizedTest
    @MethodSource("io.coldvac.testing.Postgres#tested")
    void aResetAfterACrashIsRefusedAndTheAdviceSavesTheRows(Postgres postgres) {
        try (TestCluster cluster = TestCluster.create(postgres).start()) {
            cluster.sql("""
                    create extension pg_surgery; create table t (a int); checkpoint;
                    begin; insert into t select generate_series(1, 100); checkpoint; commit""");
            cluster.crash().tool("pg_resetwal", "-f", cluster.dataDirectory());
            Map<String, String> before = cluster.fingerprint();

            assertThat(run(ExitCode.REFUSED, "vacuum", cluster))
                    .contains("pg_resetwal", "heap_force_freeze", "--ignore-inconsistency");
            run(ExitCode.REFUSED, "vacuum", cluster, "--wal=none");
            run(ExitCode.REFUSED, "vacuum", cluster, "--dry-run");
            assertThat(run(ExitCode.REFUSED, "verify", cluster, "--json")).contains("wal_reset");
            assertThat(cluster.fingerprint()).isEqualTo(before);

            assertThat(cluster.start().sql("""
                    select count(*) from t;
                    select from heap_force_freeze('t', array(select ('(0,' || generate_series(1, 100) || ')')::tid));
                    select count(*) from t""").split("\\s+")).containsExactly("0", "100");
        }
    }

    @Test
    void aResetOfASoundClusterEndsWithOneRunOfTheServerOrTheOverride() {
        try (TestCluster cluster = earlier.copy()) {
            cluster.tool("pg_resetwal", cluster.dataDirectory());
            Path slice = cluster.directory().resolve("slice");
            try (TestCluster started = cluster.copy().start().stop()) {
                run(ExitCode.OK, "vacuum", started, "-t", "bloated");
            }
            run(ExitCode.OK, "slice", cluster, "-t", "bloated", "-o", slice);
            assertThat(run(ExitCode.REFUSED, "vacuum", slice)).contains("pg_resetwal");

            run(ExitCode.OK, "vacuum", cluster, "-t", "bloated", "--ignore-inconsistency");
            run(ExitCode.OK, "verify", cluster, "-t", "bloated");
        }
    }

    private static TestCluster mixed(String relation) throws IOException {
        TestCluster mixed = earlier.copy();
        String file = FILES.get(relation);
        ServerAccount.give(Files.copy(
                later.dataDirectory().resolve(file), mixed.dataDirectory().resolve(file), REPLACE_EXISTING));
        return mixed;
    }

    private static String run(ExitCode expected, String command, TestCluster cluster, Object... flags) {
        return run(expected, command, cluster.dataDirectory(), flags);
    }

    /** Returns all that the command printed. */
    private static String run(ExitCode expected, String command, Path directory, Object... flags) {
        StringWriter text = new StringWriter();
        PrintWriter out = new PrintWriter(text);
        String[] words = Stream.concat(Stream.of(command, directory), Stream.of(flags))
                .map(String::valueOf)
                .toArray(String[]::new);
        int exit = Cli.run(words, new Terminal(out, out, Map.of(), false));
        assertThat(exit).as("%s", text).isEqualTo(expected.number());
        return text.toString();
    }
}
