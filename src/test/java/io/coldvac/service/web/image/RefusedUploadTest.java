package io.coldvac.service.web.image;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.archive.Trees;
import io.coldvac.service.web.TestService;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.Shell;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An upload that is refused says why, and leaves nothing behind. */
class RefusedUploadTest {
    private static final String NAME = "refused";

    @AutoClose
    private static final TestService SERVICE = TestService.start(
            "coldvac.sample=false",
            "coldvac.upload.max-size=40MB",
            "coldvac.upload.max-unpacked-size=2GB",
            "coldvac.upload.max-entries=3000");

    @AutoClose
    private static final TestCluster CLUSTER = TestCluster.initdb(Postgres.newest(), "--wal-segsize=1");

    @AutoClose
    private final Terminal terminal = new Terminal(SERVICE).set("DATA", CLUSTER.dataDirectory());

    @AfterEach
    void nothingIsLeft() {
        terminal.assertNothingLeftOf(NAME);
    }

    static Stream<Arguments> refusals() {
        return Stream.of(
                Arguments.of(": > a", 400, "invalid_archive", "is empty"),
                Arguments.of("seq 1000 > a", 400, "invalid_archive", "is not an archive"),
                Arguments.of("tar -C $DATA -cf b .; head -c 5120000 b > a", 400, "invalid_archive", "truncated"),
                Arguments.of("tar -C $DATA -cf b PG_VERSION; head -c 1024 b > a", 400, "invalid_archive", "end marker"),
                Arguments.of("tar -C $DATA/global -czf b .; head -c -4 b > a", 400, "invalid_archive", "truncated"),
                Arguments.of("zip -qr b.zip $DATA/global; head -c -100 b.zip > a", 400, "invalid_archive", "truncated"),
                Arguments.of("echo x > notes; tar -cf a notes", 422, "not_a_cluster", "notes"),
                Arguments.of(
                        "mkdir old new; for d in old new; do cp -a $DATA/global $d; done; tar -cf a old new",
                        400,
                        "invalid_archive",
                        "\"new\" and \"old\""),
                Arguments.of(
                        "mkdir d; cp -a $DATA/global d; echo 13 > d/PG_VERSION; tar -cf a d",
                        422,
                        "unsupported_version",
                        "13"),
                Arguments.of("echo x > f; tar -P --transform 's,^,../,' -cf a f", 400, "unsafe_path", "../f"),
                Arguments.of("echo x > f; tar -P -cf a $PWD/f", 400, "unsafe_path", "leaves the image"),
                Arguments.of(
                        "mkdir d; echo x > f; (cd d; zip -q ../a.zip ../f); mv a.zip a", 400, "unsafe_path", "../f"),
                Arguments.of(
                        "mkdir d; cp -a $DATA/global d; ln -s $PWD d/log; tar -cf a d", 400, "unsafe_path", "d/log"),
                Arguments.of(
                        "mkdir d; cp -a $DATA/global d; ln -s ../.. d/up; zip -qry a.zip d; mv a.zip a",
                        400,
                        "unsafe_path",
                        "d/up"),
                Arguments.of(
                        "mkdir d; echo x > d/f; ln -s d l; tar -cf a l l/f", 400, "unsafe_path", "through the link"),
                Arguments.of("mkfifo p; tar -cf a p", 400, "unsafe_path", "special file"),
                Arguments.of("truncate -s 41M a", 413, "limit_exceeded", "max-size"),
                Arguments.of("truncate -s 3G f; tar --sparse -cf a f", 413, "limit_exceeded", "max-unpacked-size"),
                Arguments.of("truncate -s 1G f; tar -cf - f | zstd -1 > a", 413, "limit_exceeded", "max-expansion"),
                Arguments.of(
                        "mkdir d; (cd d; seq 3001 | xargs touch); tar -cf a d", 413, "limit_exceeded", "max-entries"));
    }

    @ParameterizedTest
    @MethodSource("refusals")
    void namesTheCause(String make, int status, String code, String cause) {
        assertThat(terminal.curl(make + "; curl -T a $IMAGES/" + NAME).problem(status, code))
                .contains(cause);
    }

    @Test
    void aBodyAnnouncedAsTooLargeIsNeverSent() {
        String sent = terminal.run("truncate -s 10G a; curl -sS -T a --expect100-timeout 120 -o reply "
                + "-w '%{http_code} %{size_upload}' $IMAGES/" + NAME);

        assertThat(sent).isEqualTo("413 0");
    }

    @Test
    void chunksCountAgainstTheLimit() {
        Terminal.Reply reply = terminal.curl("truncate -s 41M f; tar -cf a f; curl -T - < a $IMAGES/" + NAME);

        assertThat(reply.problem(413, "limit_exceeded")).contains("max-size");
    }

    @Test
    void aClientThatGoesAwayLeavesNothing() throws IOException {
        terminal.run("tar -C $DATA -cf a .");
        byte[] archive = Files.readAllBytes(terminal.resolve("a"));
        URI address = SERVICE.api().uri("/");
        Path staging = SERVICE.home().resolve("staging");
        try (Socket client = new Socket(address.getHost(), address.getPort())) {
            String head = "PUT /api/v1/images/" + NAME + " HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: "
                    + archive.length + "\r\n\r\n";
            client.getOutputStream().write(head.getBytes(StandardCharsets.US_ASCII));
            client.getOutputStream().write(archive, 0, archive.length / 2);
            Awaitility.await().atMost(Duration.ofMinutes(1)).until(() -> Trees.hasContent(staging));
        }
        Awaitility.await().atMost(Duration.ofMinutes(1)).until(() -> !Trees.hasContent(staging));
    }

    @Test
    void knowsEachFormOfPgDump() {
        try (TestCluster cluster = CLUSTER.copy().start()) {
            Path dumps = cluster.newDirectory("dumps");
            for (String format : List.of("p", "c", "t", "d")) {
                cluster.tool("pg_dump", "-F", format, "-f", dumps.resolve(format));
            }
            cluster.tool("pg_dumpall", "-f", dumps.resolve("all"));
            terminal.set("DUMPS", dumps).run("cd $DUMPS; gzip -k p; tar -cf d.tar d");

            Map.of(
                            "p",
                            "psql",
                            "p.gz",
                            "psql",
                            "all",
                            "psql",
                            "c",
                            "pg_restore",
                            "t",
                            "pg_restore",
                            "d.tar",
                            "pg_restore")
                    .forEach((file, restore) -> assertThat(terminal.curl("curl -T $DUMPS/" + file + " $IMAGES/" + NAME)
                                    .problem(422, "logical_dump"))
                            .contains("initdb", restore));

            for (String file : List.of("p", "c")) {
                String advice = terminal.curl("curl -T $DUMPS/" + file + " $IMAGES/" + NAME)
                        .problem(422, "logical_dump");
                try (TestCluster place = TestCluster.empty(cluster.postgres())) {
                    Shell.commandsIn(advice)
                            .forEach(line -> Shell.command(place, line)
                                    .environment(
                                            Map.of("DUMP", dumps.resolve(file).toString()))
                                    .output());
                    assertThat(place.directory().resolve("restored.tar")).isNotEmptyFile();
                }
            }
        }
    }

    @Test
    void refusesAMisspeltParameter() {
        Terminal.Reply reply = terminal.curl("echo x > a; curl -T a $IMAGES/" + NAME + "?recovr=true");

        assertThat(reply.problem(400, "unknown_field")).contains("Did you mean recover?");
    }

    @ParameterizedTest
    @ValueSource(strings = {".hidden", "a/b", "a%2Fb", "a%5Cb", "..", "%2E%2E", "../x", "..%2Fx", "a;b"})
    void refusesANameThatCouldBeAPath(String name) {
        assertThat(terminal.curl("echo x | curl --path-as-is -X PUT --data-binary @- \"$IMAGES/" + name + '"')
                        .problem(400, "invalid_name"))
                .contains(URLDecoder.decode(name, StandardCharsets.UTF_8), "cannot name an image");
    }
}
