package io.coldvac.engine.server;

import static io.coldvac.engine.server.Replays.fails;
import static io.coldvac.engine.server.Replays.running;
import static io.coldvac.engine.server.Replays.sh;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coldvac.testing.Command;
import io.coldvac.testing.Daemon;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;

/** Kills the command, its server or both while ANALYZE runs. */
class InterruptedAnalyzeTest {
    /** The largest table's indexes come first. ANALYZE of t then lasts for as long as the file hold exists. */
    private static final String TABLES = """
            create unlogged table scratch (id int, tags int[], place point);
            create index scratch_gin on scratch using gin (tags);
            create index on scratch using brin (id) with (pages_per_range = 1);
            create index on scratch using gist (place);
            insert into scratch select g, array[g % 10], point(g, g) from generate_series(1, 3000) g;
            create function f(int) returns int immutable language plpgsql as 'begin return $1; end';
            create index on t (f(id));
            create or replace function f(int) returns int immutable language plpgsql as $$ begin
                while (pg_stat_file('hold', true)).size is not null loop perform pg_sleep(0.05); end loop;
                return $1;
            end $$;
            """;

    private static final String COMMAND = "coldvac vacuum --analyze -t scratch -t t";
    private static final String UNTOUCHED =
            "cat $PGDATA/postmaster.opts; pg_controldata | grep unlogged; find $PGDATA/base -name '*_init*' | sort";

    @Test
    void theSameCommandFinishesAndUnloggedTablesKeepTheirRows() throws Exception {
        try (TestCluster cluster = running(Postgres.newest())) {
            cluster.sql(TABLES);
            Path gin = cluster.dataDirectory().resolve(cluster.sql("select pg_relation_filepath('scratch_gin')"));
            SortedMap<String, String> files = cluster.stop().fingerprint();
            assertThat(fails(
                            cluster,
                            3,
                            COMMAND + " --pg-bin " + Postgres.oldest().binDirectory()))
                    .contains("has PostgreSQL " + Postgres.OLDEST, "--pg-bin");
            assertThat(cluster.fingerprint()).isEqualTo(files);
            String before = sh(cluster, UNTOUCHED);

            interrupt(cluster, InterruptedAnalyzeTest::killBoth);
            // As when the server had written only some of the index's changed pages.
            Files.write(gin, new byte[8192]);
            assertThatThrownBy(cluster::start).hasMessageContaining("coldvac was interrupted here");
            assertThat(interrupt(cluster, (_, backend) -> backend.destroyForcibly()))
                    .isEqualTo(1);
            interrupt(cluster, (coldvac, _) -> coldvac.destroyForcibly());
            assertThat(sh(cluster, COMMAND)).contains("Analyzed 2 tables");

            assertThat(sh(cluster, UNTOUCHED)).isEqualTo(before);
            assertThat(cluster.start().sql("""
                            select count(*) from scratch;
                            set enable_seqscan = off;
                            select count(*) from scratch where tags @> '{3}';
                            select count(*) from scratch where id <= 2000;
                            select count(*) from scratch where place <@ box '(0,0),(1000,1000)';
                            select count(*) from pg_stats where tablename = 't';
                            """)).isEqualTo("3000\n300\n2000\n1000\n1");
        }
    }

    @Test
    void aPageThatTheServerWasPruningIsNotLeftTorn() throws Exception {
        try (TestCluster cluster = running(Postgres.newest())) {
            cluster.sql(TABLES + """
                    create unlogged table lookup (id int);
                    insert into lookup select generate_series(1, 1000);
                    vacuum lookup;
                    delete from lookup where id < 200 and id % 2 = 0;
                    create function g(int) returns int8 immutable language sql as 'select 1';
                    create index on t (g(id));
                    create or replace function g(int) returns int8 immutable language sql as 'select sum(id) from public.lookup';
                    """);
            Path heap = cluster.dataDirectory().resolve(cluster.sql("select pg_relation_filepath('lookup')"));
            cluster.stop();
            byte[] before = Files.readAllBytes(heap);
            sh(cluster, COMMAND);
            byte[] torn = Files.readAllBytes(heap);
            // Only the first page is written to. Its first half has the new line pointers, and its second the old rows.
            System.arraycopy(before, 4096, torn, 4096, 4096);
            assertThat(torn).isNotEqualTo(before);
            Files.write(heap, before);

            interrupt(cluster, InterruptedAnalyzeTest::killBoth);
            assertThat(sh(cluster, "cat $PGDATA/coldvac_server/*.pages | wc -c").strip())
                    .isEqualTo("8200");
            Files.write(heap, torn);
            Files.write(cluster.dataDirectory().resolve("postmaster.opts"), new byte[1000]);
            sh(cluster, COMMAND);
            sh(cluster, "pg_checksums --check");

            assertThat(cluster.start().sql("select count(*), sum(id) from lookup"))
                    .isEqualTo("901|490600");
        }
    }

    @Test
    void nothingIsPutBackAfterSomebodyHasForcedAStart() throws Exception {
        try (TestCluster cluster = running(Postgres.oldest())) {
            cluster.sql(TABLES);
            interrupt(cluster.stop(), InterruptedAnalyzeTest::killBoth);

            sh(cluster, "rm $PGDATA/postgresql.auto.conf");
            assertThat(cluster.start().sql("select count(*) from scratch")).isEqualTo("0");
            cluster.sql("insert into scratch values (1, '{3}')");
            sh(cluster.crash(), COMMAND);

            assertThat(cluster.start()
                            .sql("set enable_seqscan = off; select count(*) from scratch where tags @> '{3}'"))
                    .isEqualTo("0");
        }
    }

    /** The nearest thing to a crash of the machine. The command is halted first, so that it cannot react. */
    private static void killBoth(Process coldvac, ProcessHandle backend) {
        Command.of("sh", "-c", "kill -STOP " + coldvac.pid()).output();
        backend.parent().orElseThrow().destroyForcibly();
        coldvac.destroyForcibly();
    }

    /** Strikes at the command or its backend during ANALYZE, and returns the exit code once no process is left. */
    private static int interrupt(TestCluster cluster, BiConsumer<Process, ProcessHandle> strike) throws Exception {
        sh(cluster, "touch $PGDATA/hold");
        Process coldvac = Replays.start(cluster, COMMAND);
        try (Daemon clock = Daemon.start(Command.of("sleep", 600))) {
            clock.await(() -> coldvac.descendants().anyMatch(InterruptedAnalyzeTest::isHeld));
            List<ProcessHandle> started = coldvac.descendants().toList();
            strike.accept(
                    coldvac,
                    started.stream()
                            .filter(InterruptedAnalyzeTest::isHeld)
                            .findFirst()
                            .orElseThrow());
            clock.await(() -> !coldvac.isAlive() && started.stream().allMatch(Replays::hasEnded));
            return coldvac.exitValue();
        } finally {
            coldvac.destroyForcibly();
            sh(cluster, "rm $PGDATA/hold");
        }
    }

    /** Whether it is the backend that sleeps in ANALYZE. */
    private static boolean isHeld(ProcessHandle process) {
        Path entry = Path.of("/proc/" + process.pid());
        try {
            return Files.readString(entry.resolve("cmdline")).contains("[local] ANALYZE")
                    && Files.readString(entry.resolve("status")).contains("(sleeping)");
        } catch (IOException ended) {
            return false;
        }
    }
}
