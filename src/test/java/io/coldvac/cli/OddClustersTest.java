package io.coldvac.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.Main;
import io.coldvac.cli.CliTest.Run;
import io.coldvac.cli.output.ExitCode;
import io.coldvac.cli.output.Terminal;
import io.coldvac.testing.Command;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.Shell;
import io.coldvac.testing.SqlSession;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.RandomAccessFile;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the commands say of clusters that are unusual, but not damaged. */
class OddClustersTest {
    private final TestCluster cluster = TestCluster.create(Postgres.oldest());

    @AfterEach
    void drop() {
        cluster.close();
    }

    @Test
    void namesKeepToTheirLineAndAreAcceptedAsShown() {
        String table = "public.U&\"a\\000Ab\\001B\\\\\"";
        String database = "U&\"new\\000Aline\"";
        cluster.start().sql("""
                create table %1$s (id int primary key);
                insert into %1$s values (1);
                delete from %1$s;
                \\c template1
                create database %2$s template postgres;
                """.formatted(table, database));
        cluster.stop();

        for (String command : new String[] {"inspect", "verify", "vacuum"}) {
            Run run = run(command, "-d", database, "-t", table, "--progress").expect(ExitCode.OK);
            assertThat(run.out() + run.err()).doesNotContain("a\nb", "new\nline", "\033");
        }
        assertThat(run("vacuum", "-d", "new\nline", "-t", "\"a\nb\033\\\"", "--verbose")
                        .out())
                .contains(database + "." + table)
                .doesNotContain("a\nb");
        assertThat(run("vacuum", "-d", "postgres").out()).contains("postgres: " + table + "\n");
    }

    @Test
    void findsTablesInOtherEncodings() {
        cluster.start().sql("""
                create database nordic encoding 'LATIN6' locale 'C' template template0;
                create database bytes encoding 'SQL_ASCII' locale 'C' template template0;
                \\c nordic
                create table U&"\\014B\\0167" ();
                \\c bytes
                do $$ begin execute format('create table %I ()', E'caf\\xE9'); end $$;
                """);
        cluster.stop();

        for (String name : new String[] {"public.\"ŋŧ\"", "public.U&\"caf\\xE9\""}) {
            assertThat(run("vacuum", "-t", name, "--json").expect(ExitCode.OK).removed())
                    .containsOnlyKeys(name);
        }
    }

    @Test
    void vacuumsTheRestoredDatabasesAndNamesTheOthers() throws IOException {
        cluster.start().sql("create database omitted; create table t as select 1 id; delete from t");
        Path omitted = cluster.dataDirectory()
                .resolve("base/" + cluster.sql("select oid from pg_database where datname = 'omitted'"));
        cluster.stop();
        blank(omitted.resolve("pg_filenode.map"));
        run("verify").expect(ExitCode.DAMAGED);
        try (Stream<Path> files = Files.list(omitted)) {
            for (Path file :
                    files.filter(found -> !found.endsWith("PG_VERSION")).toList()) {
                blank(file);
            }
        }

        Run vacuum = run("vacuum", "--freeze").expect(ExitCode.OK);

        assertThat(vacuum.out()).contains("postgres: public.t");
        assertThat(vacuum.err()).contains("database omitted: it was not restored");
        assertThat(run("verify").expect(ExitCode.OK).out()).contains("omitted");
        assertThat(run("vacuum", "-d", "omitted").expect(ExitCode.USAGE).err()).contains("not restored");
        Shell.follow(cluster, vacuum.err());
        assertThat(cluster.start()
                        .sql("select count(*) from t; select count(*) from pg_database where datname = 'omitted'"))
                .isEqualTo("0\n0");
    }

    @Test
    void warnsOnceOfAllOrphanedTemporaryTables() {
        try (SqlSession session = cluster.start().session()) {
            for (int table = 0; table < 5; table++) {
                session.sql("create temporary table t" + table + " (note text);");
            }
            cluster.sql("checkpoint");
            cluster.crash();
        }
        cluster.start().stop();

        assertThat(run("vacuum").expect(ExitCode.OK).err().lines())
                .singleElement()
                .asString()
                .contains("5 temporary tables", "and 2 more");
    }

    @Test
    void readsAccentedPathsInTheCLocale() {
        cluster.start().sql("create table t as select 1 id; delete from t");
        cluster.stop();
        // The shell makes the bytes of the name, whatever this JVM's own locale is.
        String script = """
                place="$PWD/$(printf 'donn\\303\\251es')"
                cp -a "$PGDATA" "$place"
                echo 'vacuum_defer_cleanup_age = 50' > "$place.conf"
                echo "include_if_exists '$place.conf'" >> "$place/postgresql.conf"
                "$@" inspect "$place" -d postgres -t t
                status=$?
                rm -r "$place" "$place.conf"
                exit $status
                """;

        Command.Result result = Command.of("/bin/sh", "-c", script, "sh")
                .with(Path.of(System.getProperty("java.home"), "bin", "java"), "--enable-native-access=ALL-UNNAMED")
                .with("-cp", System.getProperty("java.class.path"), Main.class.getName())
                .in(cluster.directory())
                .environment(
                        Map.of("LC_ALL", "C", "PGDATA", cluster.dataDirectory().toString()))
                .run();

        assertThat(result.exitCode()).as(result.err()).isZero();
        assertThat(result.out()).contains("vacuum_defer_cleanup_age holds", "(age 50)");
    }

    @Test
    void aFolderOfTarFilesGetsCommandsThatUnpackIt() {
        Path backup = cluster.newDirectory("backup");
        cluster.start().tool("pg_basebackup", "-D", backup, "-Ft", "-c", "fast", "--no-sync");
        cluster.stop();

        Run refusal = run("vacuum", backup.toString()).expect(ExitCode.REFUSED);
        refusal.err()
                .lines()
                .skip(1)
                .forEach(line -> Command.of("/bin/sh", "-c", line).output());

        assertThat(refusal.err()).contains("archives of a pg_basebackup");
        assertThat(run("verify", backup.toString()).err()).isEqualTo(refusal.err());
        assertThat(backup.resolve("data/backup_label")).exists();
        assertThat(backup.resolve("data/pg_wal")).isDirectoryContaining("glob:**/0000*");
    }

    @ParameterizedTest
    @ValueSource(strings = {"pg_twophase", "pg_replslot", "pg_xact", "pg_xact/0000", "PG_VERSION"})
    void anIncompleteDirectoryIsRefused(String part) throws IOException {
        Files.move(cluster.dataDirectory().resolve(part), cluster.directory().resolve("lost"));

        assertThat(run("vacuum").expect(ExitCode.REFUSED).err()).contains(part);
    }

    /** As pgBackRest restores a file of a database that is not included. */
    private static void blank(Path file) throws IOException {
        try (RandomAccessFile open = new RandomAccessFile(file.toFile(), "rw")) {
            long length = open.length();
            open.setLength(0);
            open.setLength(length);
        }
    }

    private Run run(String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        Map<String, String> environment =
                Map.of("PGDATA", cluster.dataDirectory().toString());
        int exit = Cli.run(arguments, new Terminal(new PrintWriter(out), new PrintWriter(err), environment, false));
        return new Run(exit, out.toString(), err.toString());
    }
}
