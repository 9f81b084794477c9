package io.coldvac.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.coldvac.cli.output.ExitCode;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.testing.Command;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.Scratch;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

/** The packaged jar, copied out of the checkout and run with no environment, as a hook or a container runs it. */
class CommandLineIT {
    @AutoClose
    private final Scratch elsewhere = Scratch.create();

    @AutoClose
    private final TestCluster cluster = TestCluster.create(Postgres.newest());

    @BeforeEach
    void prepare() throws IOException {
        Files.copy(Path.of("target/coldvac.jar"), elsewhere.resolve("coldvac.jar"));
        cluster.start().sql("""
                create table "größe" (id int primary key);
                insert into "größe" select generate_series(1, 50000);
                delete from "größe" where id % 2 = 0;
                """);
        cluster.stop();
    }

    @Test
    void vacuumsATableWhoseNameTheLocaleCannotSpell() {
        // The shell makes the bytes of the name, whatever this JVM's own locale is.
        Command.Result result = withoutEnvironment(
                        Command.of("/bin/sh", "-c", "exec \"$@\" -t \"$(printf 'gr\\303\\266\\303\\237e')\"", "sh")
                                .with(
                                        java(),
                                        "-jar",
                                        "coldvac.jar",
                                        "vacuum",
                                        cluster.dataDirectory(),
                                        "-d",
                                        "postgres",
                                        "--json"))
                .run();

        assertThat(result.err().lines()).allMatch(line -> line.startsWith("coldvac: warning: The job writes"));
        assertThat(result.exitCode()).isZero();
        assertThat(JsonMapper.shared()
                        .readTree(result.out())
                        .at("/result/relations/0/name")
                        .asString())
                .contains("größe");
        assertSound();
    }

    @Test
    void startsNoSpring() {
        String classes =
                coldvac("verify", "-Xlog:class+load").with("-d", "postgres").output();

        assertThat(classes.lines()
                        .filter(line -> line.contains(" org.springframework.") && !line.contains(".boot.loader.")))
                .isEmpty();
    }

    @Test
    void theVectorApiLoadsWithoutAddModules() throws IOException {
        Process vacuum = startSlowVacuum("-Xlog:class+load", "-Dcoldvac.scalar=false");
        try {
            await().atMost(Duration.ofMinutes(2))
                    .untilAsserted(() -> assertThat(Files.readString(elsewhere.resolve("log")))
                            .contains(" jdk.incubator.vector."));
        } finally {
            vacuum.destroy();
            vacuum.onExit().join();
        }
        assertSound();
    }

    @Test
    void sigtermLiftsTheFence() throws IOException {
        Process vacuum = startSlowVacuum();

        vacuum.destroy();

        assertThat(vacuum.onExit().join().exitValue()).isEqualTo(143);
        assertThat(Files.readString(elsewhere.resolve("log"))).contains("Finished work is kept");
        assertSound();
    }

    @Test
    void afterSigkillRecoverLetsPostgresStart() throws IOException {
        startSlowVacuum().destroyForcibly().onExit().join();

        assertThat(coldvac("verify").run().exitCode()).isEqualTo(ExitCode.REFUSED.number());
        assertThat(coldvac("recover").output()).startsWith("Recovered");
        assertSound();
    }

    private Process startSlowVacuum(String... jvmFlags) throws IOException {
        Process process = coldvac("vacuum", jvmFlags)
                .with("--max-bytes-per-second", "100kB")
                .builder()
                .redirectErrorStream(true)
                .redirectOutput(elsewhere.resolve("log").toFile())
                .start();
        Path control = cluster.dataDirectory().resolve(ControlFile.PATH);
        await().atMost(Duration.ofMinutes(2))
                .ignoreExceptions()
                .until(() -> ControlFile.parse(Files.readAllBytes(control)).state() == ControlFile.STATE_FENCED);
        return process;
    }

    private void assertSound() {
        coldvac("verify").with("-d", "postgres").output();
        assertThat(cluster.start().sql("select count(*) from \"größe\"")).isEqualTo("25000");
    }

    private Command coldvac(String command, String... jvmFlags) {
        return withoutEnvironment(Command.of(java())
                .with((Object[]) jvmFlags)
                .with("-jar", "coldvac.jar", command, cluster.dataDirectory()));
    }

    private Command withoutEnvironment(Command command) {
        command.builder().environment().clear();
        return command.in(elsewhere.path());
    }

    private static Path java() {
        return Path.of(System.getProperty("java.home"), "bin", "java");
    }
}
