package io.coldvac.engine.admission;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.testing.Clusters;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.Shell;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PreparedTransactionsTest {

    @ParameterizedTest
    @MethodSource("io.coldvac.testing.Postgres#tested")
    void theAdviceEndsThemOnACopyAndLeavesItsOriginalAlone(Postgres postgres) throws IOException {
        try (TestCluster original = withTwoPrepared(postgres);
                TestCluster copy = original.copy()) {
            Map<String, String> before = original.fingerprint();
            Path settings = copy.dataDirectory().resolve("postgresql.conf");
            Path altered = copy.dataDirectory().resolve("postgresql.auto.conf");
            String ownSettings = Files.readString(settings);
            String ownAltered = Files.readString(altered);
            Path archived = copy.newDirectory("archive");
            Files.writeString(settings, ownSettings + "\ndata_directory = '" + original.dataDirectory() + "'\n");
            Files.writeString(altered, ownAltered + """
                    archive_mode = on
                    archive_command = 'cp %%p %s'
                    shared_preload_libraries = 'absent'
                    session_preload_libraries = 'absent'
                    synchronous_standby_names = 'absent'
                    """.formatted(archived));

            String list = Shell.commandsIn(refusal(Clusters.assess(copy))).getFirst();
            assertThat(Shell.command(copy, list).output()).contains("\"kept\"", "\"undone\"", "\"postgres\"");
            for (String end : List.of("COMMIT PREPARED 'kept'", "ROLLBACK PREPARED 'undone'")) {
                Shell.command(copy, list.replaceFirst("SELECT[^\"]*", end).replaceFirst("template1$", "postgres"))
                        .output();
            }

            assertThat(Clusters.assess(copy).blockers()).isEmpty();
            assertThat(original.fingerprint()).isEqualTo(before);
            assertThat(archived).isEmptyDirectory();
            Files.writeString(settings, ownSettings);
            Files.writeString(altered, ownAltered);
            assertThat(copy.start().sql("select id from t")).isEqualTo("1");
        }
    }

    @Test
    void noServerIsAdvisedWhileALinkLeadsToTheOriginal() throws IOException {
        try (TestCluster original = withTwoPrepared(Postgres.newest());
                TestCluster copy = original.copy()) {
            Path link = copy.dataDirectory().resolve("pg_wal");
            Path ownWal = Files.move(link, copy.directory().resolve("wal"));
            Files.createSymbolicLink(link, original.dataDirectory().resolve("pg_wal"));
            ClusterLocation location =
                    new ClusterLocation(copy.dataDirectory(), List.of(copy.directory()), Map.of("pg_wal", ownWal));

            String first = refusal(Admission.assess(Clusters.STORAGE, location));
            assertThat(first).doesNotContain("postgres --single");
            Shell.follow(copy, first);

            assertThat(refusal(Admission.assess(Clusters.STORAGE, location))).contains("postgres --single");
        }
    }

    private static TestCluster withTwoPrepared(Postgres postgres) {
        TestCluster cluster = TestCluster.create(postgres).start();
        cluster.sql("create table t (id int)");
        cluster.sql("begin; insert into t values (1); prepare transaction 'kept'");
        cluster.sql("begin; insert into t values (2); prepare transaction 'undone'");
        return cluster.stop();
    }

    private static String refusal(Assessment assessment) {
        assertThat(assessment.blockers())
                .extracting(ColdvacException::code)
                .containsExactly(ErrorCode.PREPARED_TRANSACTIONS);
        return assessment.blockers().getFirst().getMessage();
    }
}
