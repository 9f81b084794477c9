package io.coldvac.service.web.image;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.service.web.TestService;
import io.coldvac.testing.FileTrees;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The same cluster, packed and sent in every way that people do it, is the same image. */
class UploadTest {
    @AutoClose
    private static final TestCluster CLUSTER = TestCluster.initdb(Postgres.newest(), "--wal-segsize=1");

    private final TestService service = TestService.shared();
    private final String name = Terminal.newName();

    @AutoClose
    private final Terminal terminal =
            new Terminal(service).set("DATA", CLUSTER.dataDirectory()).set("NAME", name);

    @BeforeAll
    static void fill() {
        CLUSTER.start().sql("create table t as select generate_series(1, 1000) as id");
        CLUSTER.stop();
    }

    @AfterEach
    void deleteImage() {
        service.api().delete("/api/v1/images/" + name);
        terminal.assertNothingLeftOf(name);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "tar -C $DATA -cf a .; curl -T a",
                "tar -C $DATA -cf - . | gzip -1 > a; curl -X PUT --data-binary @a",
                "tar -C $DATA -cf - . | zstd -1 | curl -T - -H 'Content-Type: application/json'",
                "tar -C $DATA -cf - . | lz4 -BD > a; curl -T a -H 'Content-Type: multipart/form-data'",
                "(cd $DATA; zip -qr1 - .) > a; curl -T a -H 'Content-Type: application/x-tar'",
                "(cd $DATA/..; zip -qr0D - data) > a; curl -X PUT -F file=@a",
                "cd $DATA; tar -cf $OLDPWD/a *; cd $OLDPWD; curl -T a",
                "tar -C $DATA --transform 's,^.,18/docker,' -cf a .; curl -T a",
                "cp -a --sparse=always $DATA main; tar --sparse --format=gnu -cf a main; curl -T a",
                "cp -a --sparse=always $DATA pgdata; tar --sparse --format=pax -cf a pgdata; curl -T a",
                "cp -a $DATA main; mkdir lost+found; echo x | tee ._main main/base/._5 main/.DS_Store > main/pg_xact/._0000;"
                        + " tar -cf a ._main lost+found main; curl -T a",
                "cp -a $DATA main; mv main/pg_wal wal; ln -s /srv/wal main/pg_wal; tar -cf a main wal; curl -T a"
            })
    void storesTheSameFiles(String send) {
        JsonNode image = terminal.curl(send + " $IMAGES/$NAME").expect(201);

        assertThat(image.path("usable").asBoolean()).as(image::toString).isTrue();
        assertThat(image.path("kind").asString()).isEqualTo("stored");
        assertThat(FileTrees.fingerprint(service.home().resolve("images/" + name + "/data")))
                .isEqualTo(FileTrees.fingerprint(CLUSTER.dataDirectory()));
    }

    @Test
    void downloadKeepsModesOwnersAndEmptyDirectories() {
        terminal.curl("""
                cp -a $DATA main; chmod -R g+rX main; chmod 400 main/pg_ident.conf; echo x > 'main/notes é.txt'
                tar -C main --owner=dba:1234 --group=staff:56 -cf up.tar .
                curl -T up.tar $IMAGES/$NAME""").expect(201);
        terminal.run("curl -fsS -OJ \"$IMAGES/$NAME/archive?compression=zstd\"; zstd -qd $NAME.tar.zst -o down.tar");

        String list = "tar %s -tvf %s | awk '{ sub(/^.\\//, \"\", $6); print $1, $2, $3, $6, $7 }' | sort";
        for (String owners : List.of("", "--numeric-owner")) {
            assertThat(terminal.run(list.formatted(owners, "down.tar")))
                    .isEqualTo(terminal.run(list.formatted(owners, "up.tar")))
                    .contains("pg_twophase/", "-r--------", owners.isEmpty() ? "dba/staff" : "1234/56");
        }
    }

    @Test
    void postgresStartsOnTheDownloadOfDebiansLayout() {
        JsonNode image = terminal.curl("tar -C $DATA --exclude='*.conf' -cf - . | curl -T - $IMAGES/$NAME")
                .expect(201);
        assertThat(image.path("usable").asBoolean()).isTrue();

        try (TestCluster restored = terminal.download(name, CLUSTER.postgres())) {
            terminal.run("cp -p $DATA/*.conf $OUT");
            assertThat(restored.start().sql("select count(*) from t")).isEqualTo("1000");
        }
    }

    @Test
    void takesATablespaceThatLiesBesideItsLink() {
        try (TestCluster cluster = CLUSTER.copy().start()) {
            cluster.sql("create tablespace far location '" + cluster.newDirectory("far")
                    + "'; alter table t set tablespace far");
            terminal.set("TOP", cluster.stop().directory());

            String refusal = terminal.curl("tar -C $TOP -cf a data; curl -T a $IMAGES/$NAME")
                    .problem(400, "unsafe_path");
            assertThat(refusal).contains("pg_tblspc", "tar -h");
            terminal.curl("tar -C $TOP -cf a data far; curl -T a $IMAGES/$NAME").expect(201);
        }
        try (TestCluster restored = terminal.download(name, CLUSTER.postgres())) {
            assertThat(restored.start().sql("select count(*) from t")).isEqualTo("1000");
        }
    }

    @Test
    void ofTwoUploadsUnderOneNameOneWins() {
        String statuses = terminal.run("""
                tar -C $DATA -cf a .
                for i in 1 2; do curl -sS -T a -o reply$i -w '%{http_code}\\n' $IMAGES/$NAME & done | sort""");

        assertThat(statuses.lines()).containsExactly("201", "409");
        assertThat(service.api()
                        .get("/api/v1/images/" + name)
                        .json()
                        .path("usable")
                        .asBoolean())
                .isTrue();
    }
}
