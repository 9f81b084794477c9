package io.coldvac.engine.server;

import static io.coldvac.engine.server.Replays.VERSIONS;
import static io.coldvac.engine.server.Replays.running;
import static io.coldvac.engine.server.Replays.sh;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import io.coldvac.engine.custody.WalMode;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.vacuum.JobControl;
import io.coldvac.engine.vacuum.Vacuum;
import io.coldvac.engine.vacuum.request.VacuumOptions;
import io.coldvac.engine.vacuum.request.VacuumRequest;
import io.coldvac.engine.vacuum.result.Todo;
import io.coldvac.engine.vacuum.result.VacuumResult;
import io.coldvac.testing.Clusters;
import io.coldvac.testing.Command;
import io.coldvac.testing.Engine;
import io.coldvac.testing.FileTrees;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.Shell;
import io.coldvac.testing.TestCluster;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.SortedMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What the option analyze does, and what it leaves alone. */
class AnalyzeTest {
    private static final VacuumOptions ANALYZE =
            VacuumOptions.builder().freeze(true).analyze(true).build();

    private static final String TABLES = """
            create table docs (id int, tags int[]);
            create index docs_gin on docs using gin (tags);
            create index docs_brin on docs using brin (id) with (pages_per_range = 4);
            create statistics docs_both on id, (id % 7) from docs;
            insert into docs select i, array[i] from generate_series(1, 2000) i;
            create table parts (id int) partition by range (id);
            create table middle partition of parts for values from (0) to (100) partition by range (id);
            create table leaf partition of middle for values from (0) to (100);
            insert into parts select generate_series(0, 99);
            """;

    private static final String ANALYZED = "select string_agg(distinct tablename::text, ' ' order by tablename::text)"
            + " from pg_stats where schemaname = 'public'";

    private static final String LIMITS = "pg_controldata | grep -E '^(wal_|max_|track_)'";

    @ParameterizedTest
    @MethodSource(VERSIONS)
    void finishesAnAwkwardClusterWithoutActingOnItsSettings(Postgres postgres) {
        try (TestCluster cluster = running(postgres, "max_connections = 23", "track_commit_timestamp = on")) {
            cluster.sql(TABLES + """
                    create extension pgstattuple;
                    create extension pg_visibility;
                    create extension pageinspect;
                    create table U&"a;\\000A\\000A""\\\\b" as select 1 id;
                    create database "-closed" encoding 'LATIN1' locale 'C' template template0;
                    create role "sü per" superuser login;
                    create role weak;
                    create function public.gin_clean_pending_list(regclass) returns int8 language sql as 'select 0::int8';
                    \\c "dbname=-closed client_encoding=UTF8"
                    create table U&"caf\\00E9\\000A" as select 1 id;
                    \\c postgres
                    alter database "-closed" allow_connections false;
                    """);
            if (postgres.major() >= 17) {
                cluster.sql("""
                        create function deny() returns event_trigger language plpgsql as
                            $$ begin if session_user <> 'postgres' then raise 'no'; end if; end $$;
                        create event trigger deny on login execute function deny();
                        """);
            }
            cluster.sql("""
                    alter role "sü per" set statement_timeout = 1;
                    alter role "sü per" set default_transaction_read_only = on;
                    alter role "sü per" set search_path = public, pg_catalog;
                    alter role "sü per" set session_preload_libraries = 'missing';
                    alter role "sü per" set role = weak;
                    alter role postgres nologin;
                    """);
            cluster.stop().configure("archive_mode = on", "archive_command = 'touch archived'");
            String kept = "cat $PGDATA/postmaster.opts $PGDATA/postgresql.auto.conf; " + LIMITS;
            String before = sh(cluster, kept);
            List<String> segments = sh(cluster, "ls $PGDATA/pg_wal").lines().toList();

            VacuumResult result = run(cluster, ANALYZE);

            assertThat(result.failures()).isEmpty();
            assertThat(result.todo()).isEmpty();
            assertThat(result.analyze().indexes()).isEqualTo(2);
            assertThat(sh(cluster, kept)).isEqualTo(before);
            assertThat(sh(cluster, "ls $PGDATA/pg_wal").lines()).containsAll(segments);
            assertThat(sh(cluster, "ls $PGDATA/pg_wal/archive_status"))
                    .contains(".ready")
                    .doesNotContain(".done");
            assertThat(cluster.dataDirectory().resolve("archived")).doesNotExist();
            assertThat(run(cluster, VacuumOptions.builder().dryRun(true).build())
                            .todo())
                    .isEmpty();

            sh(cluster, "echo 'alter role postgres login' | postgres --single postgres");
            assertThat(cluster.start().sql(ANALYZED)).isEqualTo("a;\n\n\"\\b docs leaf middle parts t");
            assertThat(cluster.sql("""
                            select count(*) from pg_stats_ext;
                            select pending_pages from pgstatginindex('docs_gin');
                            select brin_summarize_new_values('docs_brin');
                            -- Sessions that extend a table at once add spare pages of zeros, which no vacuum marks.
                            select 'unfrozen: ' || coalesce(string_agg(relname || ' ' || blkno, ', '), 'none')
                            from pg_class c, pg_visibility_map(c.oid)
                            where relkind in ('r', 't') and relname <> 'pg_authid' and case when not all_frozen
                                then btrim(get_raw_page(c.oid::regclass::text, blkno::int), '\\x00') <> '' end;
                            select 'due: ' || coalesce(string_agg(concat_ws(' ', relname, n_dead_tup, n_ins_since_vacuum, n_mod_since_analyze), ', '), 'none')
                            from pg_stat_all_tables where relname <> 'pg_authid' and (n_dead_tup > 0
                                or n_ins_since_vacuum > 0
                                or n_mod_since_analyze > 0 and schemaname <> 'pg_toast' and relname <> 'pg_statistic');
                            """)).isEqualTo("1\n0\n0\nunfrozen: none\ndue: none");
        }
    }

    @ParameterizedTest
    @MethodSource(VERSIONS)
    void goesOnAfterAFailedStatementAndReadsNoForeignTable(Postgres postgres) {
        try (TestCluster cluster = running(postgres)) {
            String broken = """
                    create function f(int) returns int immutable language plpgsql as 'begin return $1; end';
                    create table broken as select 1 id;
                    create index on broken (f(id));
                    create or replace function f(int) returns int immutable language plpgsql as 'begin raise $$oops$$; end';
                    """;
            cluster.sql("create database closed");
            cluster.sql("closed", broken);
            cluster.sql(broken + """
                    alter database closed allow_connections false;
                    create extension file_fdw;
                    create server files foreign data wrapper file_fdw;
                    create table mixed (id int) partition by list (id);
                    create table near partition of mixed for values in (1);
                    create foreign table far partition of mixed for values in (2) server files options (program 'touch reached');
                    insert into near values (1);
                    """);

            VacuumResult result = run(cluster.stop(), ANALYZE);

            assertThat(result.failures()).extracting(ColdvacException::code).containsExactly(ErrorCode.ANALYZE_FAILED);
            assertThat(result.todo())
                    .extracting(Todo::database, Todo::sql, todo -> todo.reason().contains("oops"))
                    .containsExactlyInAnyOrder(
                            tuple("closed", "ANALYZE public.broken;", true),
                            tuple("postgres", "ANALYZE public.broken;", true),
                            tuple("postgres", "ANALYZE public.mixed;", false));
            assertThat(cluster.dataDirectory().resolve("reached")).doesNotExist();
            assertThat(cluster.start().sql(ANALYZED)).isEqualTo("near t");
        }
    }

    @Test
    void listsWhatIsLeftWithSqlThatWorksAndKeepsToTheSelectedTables() {
        try (TestCluster cluster = running(Postgres.newest())) {
            cluster.sql(TABLES + "alter table t rename to U&\"t\\000A\"");
            SortedMap<String, String> before = cluster.stop().fingerprint();

            VacuumResult dry = run(cluster, ANALYZE.toBuilder().dryRun(true).build(), "parts");
            assertThat(dry.analyze().tables()).isEqualTo(3);
            assertThat(cluster.fingerprint()).isEqualTo(before);

            assertThat(run(cluster, ANALYZE, "parts").todo()).isEmpty();
            VacuumResult plain = run(cluster, VacuumOptions.builder().build());
            assertThat(plain.warnings()).isEmpty();
            List<Todo> todo = plain.todo();
            assertThat(todo)
                    .extracting(Todo::relation)
                    .containsExactlyInAnyOrder(
                            "public.U&\"t\\000A\"", "public.docs", "public.docs_gin", "public.docs_brin");

            cluster.start();
            todo.forEach(entry -> cluster.sql(entry.database(), entry.sql()));
            assertThat(run(cluster.stop(), VacuumOptions.builder().build()).todo())
                    .isEmpty();
        }
    }

    @Test
    void addsNothingToAnIndexThatIsSortedByAnotherVersionOfItsCollation() {
        try (TestCluster cluster = running(Postgres.newest())) {
            cluster.sql("""
                    create collation other (provider = icu, locale = 'en', version = '0');
                    create table words (word text collate other);
                    create index words_brin on words using brin (word);
                    insert into words values ('a');
                    """);

            assertThat(run(cluster.stop(), ANALYZE, "words").todo())
                    .extracting(Todo::relation, todo -> todo.reason().contains("another version of its collation"))
                    .containsExactly(tuple("public.words_brin", true));
        }
    }

    @Test
    void aSliceIsRefusedBeforeAnyWrite() {
        try (TestCluster cluster = running(Postgres.newest()).stop()) {
            Path slice = cluster.directory().resolve("slice");
            sh(cluster, "coldvac slice -t t --output " + slice);
            SortedMap<String, String> before = FileTrees.fingerprint(slice);

            Command.Result refused =
                    Shell.command(cluster, "coldvac vacuum --analyze " + slice).run();

            assertThat(refused.exitCode()).isEqualTo(3);
            assertThat(refused.err()).contains("cannot start on a slice");
            assertThat(FileTrees.fingerprint(slice)).isEqualTo(before);
        }
    }

    @Test
    void summarizesTheRangesOfATableThatWasShrunk() {
        try (TestCluster cluster = running(Postgres.newest())) {
            cluster.sql(TABLES + "delete from docs where id % 4 <> 0; vacuum docs");

            VacuumResult result = run(
                    cluster.stop(),
                    ANALYZE.toBuilder().full(true).wal(WalMode.NONE).build(),
                    "docs");

            assertThat(result.failures()).isEmpty();
            assertThat(result.relations().getFirst().pagesAfter())
                    .isLessThan(result.relations().getFirst().pagesBefore());
            assertThat(result.todo()).extracting(Todo::sql).noneMatch(sql -> sql.contains("brin_summarize"));
            assertThat(cluster.start().sql("select brin_summarize_new_values('docs_brin')"))
                    .isEqualTo("0");
            assertThat(cluster.sql(ANALYZED)).isEqualTo("docs");
        }
    }

    @Test
    void aStandbyFollows() {
        try (TestCluster primary = running(Postgres.newest(), "max_connections = 23", "wal_keep_size = 1GB");
                TestCluster standby = Replays.backupOf(primary, "-R")) {
            assertThat(run(primary.stop(), ANALYZE, "t").failures()).isEmpty();

            String end = primary.start().sql("select pg_current_wal_lsn()");
            standby.start();
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> standby.sql("select pg_last_wal_replay_lsn() >= '" + end + "'")
                            .equals("t"));
            assertThat(standby.sql(ANALYZED)).isEqualTo("t");
        }
    }

    @Test
    void withoutWalAStandbyStopsAndOnlyPostgresWritesAny() {
        try (TestCluster primary = running(Postgres.newest(), "max_connections = 23");
                TestCluster standby = Replays.backupOf(primary, "-R")) {
            VacuumOptions none = ANALYZE.toBuilder().wal(WalMode.NONE).build();
            // Holds the WAL for the standby.
            primary.sql("select pg_create_physical_replication_slot('held', true)");
            VacuumResult dry = run(primary.stop(), none.toBuilder().dryRun(true).build());

            VacuumResult real = run(primary, none);

            assertThat(dry.io().walBytes()).isZero();
            assertThat(dry.analyze().walBytes()).isNull();
            assertThat(real.io().walBytes()).as("markers and checkpoints").isLessThan(1000);
            assertThat(real.analyze().walBytes()).isGreaterThan(100_000);
            assertThat(real.warnings()).singleElement().asString().contains("Rebuild every standby");
            primary.start();
            Path log = standby.directory().resolve("stopping.log");
            standby.tryTool("pg_ctl", "start", "-l", log, "-o", "-k " + standby.directory());
            await().atMost(Duration.ofMinutes(1)).until(() -> !standby.isRunning());
            assertThat(log).content().contains("wal_level=minimal");
        }
    }

    private static VacuumResult run(TestCluster cluster, VacuumOptions options, String... tables) {
        RunOptions postgres = new RunOptions(
                PostgresPrograms.in(List.of(cluster.postgres().binDirectory()), ""), "nobody", null, null);
        return new Vacuum(Clusters.STORAGE, postgres)
                .run(new VacuumRequest(Engine.location(cluster), null, List.of(tables), options), new JobControl());
    }
}
