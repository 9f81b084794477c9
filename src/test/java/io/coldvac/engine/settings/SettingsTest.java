package io.coldvac.engine.settings;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.admission.Admission;
import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.format.PgVersion;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.engine.xact.Horizon;
import io.coldvac.testing.Clusters;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
    private static final String AGE = Settings.DEFER_CLEANUP_AGE;

    @TempDir
    Path root;

    @Test
    void readsIncludesInOrderAndNothingOutside() throws IOException {
        Path data = Files.createDirectories(root.resolve("data/conf.d")).getParent();
        Files.writeString(root.resolve("outside.conf"), "outside = on");
        Files.writeString(data.resolve("postgresql.conf"), """
                #hidden = 1
                Age 0x10   # a comment
                overridden = 1
                command = 'it''s # \\'kept\\''  # not this
                include_dir 'conf.d'
                include '../outside.conf'
                include_if_exists 'absent.conf'
                flag=of
                """);
        Files.writeString(data.resolve("conf.d/1.conf"), "last = 1\nfactor = '0.25'");
        Files.writeString(data.resolve("conf.d/2.conf"), "last = 2");
        Files.writeString(data.resolve("conf.d/3.conf.bak"), "last = 3");
        Files.writeString(data.resolve("postgresql.auto.conf"), "overridden = '2e3'");

        Settings settings = read(ClusterLocation.of(data));

        assertThat(settings.integer("age", -1)).isEqualTo(16);
        assertThat(settings.integer("hidden", -1)).isEqualTo(-1);
        assertThat(settings.integer("overridden", -1)).isEqualTo(2000);
        assertThat(settings.integer("last", -1)).isEqualTo(2);
        assertThat(settings.real("factor", -1)).isEqualTo(0.25);
        assertThat(settings.bool("flag", true)).isFalse();
        assertThat(settings.text("command")).contains("it's # 'kept'");
        assertThat(settings.text("outside")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"-c config_file=%s/postgresql.conf", "--config-file=%s/postgresql.conf", "-D %s"})
    void readsWhatTheServerReads(String options) throws IOException {
        try (TestCluster cluster = TestCluster.create(Postgres.oldest())) {
            Path etc = cluster.newDirectory("etc");
            Path data = cluster.dataDirectory();
            cluster.configure(
                    "data_directory = '" + data + "'",
                    "hba_file = '" + data + "/pg_hba.conf'",
                    "include_dir '../more'",
                    "include_if_exists 'absent.conf'",
                    "vacuum_freeze_min_age\r=\r77 # no end\rvacuum_freeze_min_age = 5",
                    "cluster_name = 'a\\101\\'b''c\\q'");
            Files.move(data.resolve("postgresql.conf"), etc.resolve("postgresql.conf"));
            Path more = cluster.newDirectory("more");
            Files.createDirectory(more.resolve("directory.conf"));
            Files.writeString(more.resolve("big.conf"), "# padding\n".repeat(500_000) + AGE + " = 1234");
            cluster.tool(
                    "pg_ctl",
                    "start",
                    "-w",
                    "-l",
                    etc.resolve("log"),
                    "-o",
                    options.formatted(etc) + " -Fcvacuum-freeze-table-age=99 -k " + cluster.directory());
            List<String> names = List.of(AGE, "vacuum_freeze_min_age", "vacuum_freeze_table_age", "cluster_name");
            List<String> shown =
                    names.stream().map(name -> cluster.sql("show " + name)).toList();
            cluster.sql("do $$ begin for i in 1..1500 loop perform txid_current(); commit; end loop; end $$");
            cluster.tool("pg_ctl", "stop", "-w");

            Cluster opened = Admission.open(Clusters.STORAGE, onHost(data));

            assertThat(names.stream().map(name -> opened.settings().text(name).orElse("")))
                    .containsExactlyElementsOf(shown);
            assertThat(opened.settings().warnings()).isEmpty();
            assertThat(opened.horizon().holds()).extracting(Horizon.Hold::age).containsExactly(1234);
        }
    }

    @Test
    void findsDebiansFileForARestoreThatNoServerHasRunOn() throws IOException {
        Path data = write("data/PG_VERSION", "14").getParent();
        write("debian/a/postgresql.conf", "data_directory = '/elsewhere'\n" + AGE + " = 1");
        write("debian/main/postgresql.conf", "data_directory = '" + data + "'\n" + AGE + " = 2");

        assertThat(read(onHost(data)).integer(AGE, 0)).isEqualTo(2);
        assertThat(read(ClusterLocation.of(data)).isKnown(AGE)).isFalse();
    }

    @Test
    void findsTheFilesOfACopyInTheCopy() throws IOException {
        Path data = write("data/postmaster.opts", "postgres \"-D\" \"/gone\" \"--config-file=/gone/main.conf\"\n")
                .getParent();
        write("data/main.conf", "include '/gone/more.conf'");
        write("data/more.conf", AGE + " = 3");

        assertThat(read(onHost(data)).integer(AGE, 0)).isEqualTo(3);
        assertThat(read(ClusterLocation.of(data)).integer(AGE, 0)).isEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"include 'gone'", "include_dir 'gone'", "include 'postgresql.conf'", AGE + " = many"})
    void takesTheSafeSideUntilTheAdviceIsFollowed(String line) throws IOException {
        Path data = write("data/postgresql.conf", AGE + " = 5\n" + line).getParent();

        Settings doubtful = read(onHost(data));
        String warning = doubtful.warnings().getFirst();
        write("data/postgresql.auto.conf", warning.substring(warning.lastIndexOf(": ") + 2));

        assertThat(doubtful.integer(AGE, 0)).isEqualTo(1_000_000);
        assertThat(read(onHost(data)).integer(AGE, -1)).isZero();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"include_if_exists '%s/a.conf'", "include_dir '../host'", "include_if_exists 'link/a.conf'"})
    void anUploadLearnsNothingOfTheHost(String line) throws IOException {
        Path host = root.resolve("host");
        Path data = write("data/postgresql.conf", line.formatted(host)).getParent();
        write("data/postmaster.opts", "postgres \"-D\" \"" + host + "\"");
        Files.createSymbolicLink(data.resolve("link"), host);
        List<String> without = read(ClusterLocation.of(data)).warnings();
        write("host/a.conf", AGE + " = 7");

        Settings upload = read(ClusterLocation.of(data));

        assertThat(upload.integer(AGE, 0)).isEqualTo(1_000_000);
        assertThat(upload.warnings()).isNotEmpty().isEqualTo(without);
        assertThat(read(onHost(data)).integer(AGE, 0)).isEqualTo(7);
    }

    private Path write(String name, String text) throws IOException {
        Files.createDirectories(root.resolve(name).getParent());
        return Files.writeString(root.resolve(name), text);
    }

    private static ClusterLocation onHost(Path data) {
        return new ClusterLocation(data, List.of(), Map.of());
    }

    private Settings read(ClusterLocation location) {
        return Settings.read(Clusters.STORAGE, location, PgVersion.V14, root.resolve("debian"));
    }
}
