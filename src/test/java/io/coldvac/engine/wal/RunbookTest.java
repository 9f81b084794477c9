package io.coldvac.engine.wal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coldvac.testing.Postgres;
import io.coldvac.testing.Shell;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Runs the commands of the runbooks, read from the pages themselves. */
class RunbookTest {
    private static final Pattern BLOCK = Pattern.compile("```sh\n(.*?)```", Pattern.DOTALL);
    private static final long PAST_THE_STOP = (1L << 31) - 2_000_000;

    @Test
    void theWraparoundRunbookLiftsTheStop() throws IOException {
        try (TestCluster cluster = bloated()) {
            cluster.sql("""
                    select pg_create_physical_replication_slot('abandoned');
                    begin; insert into t values (0); prepare transaction 'forgotten'""");
            cluster.stop().setNextXid(WalDump.control(cluster).limits().oldestXid() + PAST_THE_STOP);
            // In pg_upgrade's mode, the only one without the emergency autovacuum, which might lift the stop for us.
            cluster.tool("pg_ctl", "start", "-w", "-l", "server.log", "-o", "-b");
            assertThatThrownBy(() -> cluster.sql("insert into t values (0)"))
                    .hasMessageContaining("not accepting commands");

            follow(cluster, "wraparound.md", "# Rescuing");

            assertThat(cluster.sql("insert into t values (0); select count(*) from t"))
                    .isEqualTo("501");
        }
    }

    @Test
    void aPrimaryIsVacuumedBetweenAStopAndAStart() throws IOException {
        try (TestCluster cluster = bloated()) {
            follow(cluster, "wal.md", "## Vacuuming a primary");
            assertVacuumed(cluster);
        }
    }

    @Test
    void aCrashedClusterIsRecovered() throws IOException {
        try (TestCluster cluster = bloated().crash()) {
            follow(cluster, "recovery.md", "# Recovering");
            assertVacuumed(cluster.start());
        }
    }

    private static TestCluster bloated() {
        TestCluster cluster = TestCluster.create(Postgres.newest());
        cluster.configure("unix_socket_directories = '" + cluster.directory() + "'")
                .start()
                .sql("create table t as select generate_series(1, 1000) as id; delete from t where id > 500");
        return cluster;
    }

    private static void assertVacuumed(TestCluster cluster) {
        assertThat(cluster.sql("select reltuples, relpages from pg_class where relname = 't'"))
                .isEqualTo("500|3");
    }

    /** All commands from a heading to the next of its level. */
    private static void follow(TestCluster cluster, String page, String heading) throws IOException {
        String text = Files.readString(Path.of("docs", page));
        String level = "\n" + heading.substring(0, heading.indexOf(' ') + 1);
        String section = text.substring(text.indexOf(heading)).split(level, 2)[0];
        List<String> commands = BLOCK.matcher(section)
                .results()
                .flatMap(block -> block.group(1).lines())
                .map(String::strip)
                .filter(line -> !line.isEmpty())
                .toList();
        assertThat(commands).isNotEmpty();
        commands.forEach(line -> Shell.command(cluster, line).output());
    }
}
