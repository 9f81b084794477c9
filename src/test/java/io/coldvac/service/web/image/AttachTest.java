package io.coldvac.service.web.image;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.service.image.store.Staging;
import io.coldvac.service.web.ApiClient;
import io.coldvac.service.web.TestService;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Attaching, describing and detaching, and a registry that replicas share. */
class AttachTest {
    private static final String IMAGES = "/api/v1/images";

    @AutoClose
    private static final TestCluster CLUSTER = TestCluster.initdb(Postgres.newest(), "--wal-segsize=1");

    private final TestService service = TestService.shared();
    private final ApiClient api = service.api();
    private final String name = Terminal.newName();

    @AutoClose
    private final Terminal terminal = new Terminal(service);

    @BeforeAll
    static void fill() {
        CLUSTER.configure("wal_level = logical").start().sql("""
                create table "Odd, ""T"" é" (id int primary key, note text);
                insert into "Odd, ""T"" é" select generate_series(1, 1000);
                select pg_create_logical_replication_slot('feed', 'pgoutput');
                create tablespace far location '%s';
                create table away tablespace far as select 7 as id;
                """.formatted(CLUSTER.newDirectory("far")));
        CLUSTER.stop();
    }

    private ApiClient.Reply attach(Object path, Map<String, String> links) {
        return api.post(IMAGES, Map.of("name", name, "path", path.toString(), "links", links));
    }

    @Test
    void describesTheClusterAsPostgresDoes() {
        try (TestCluster cluster = CLUSTER.copy().start().stop()) {
            ApiClient.Reply reply =
                    attach(cluster.dataDirectory() + "/", Map.of()).expect(201);
            JsonNode image = api.get(reply.header("Location")).expect(200).json();
            JsonNode table = api.get(IMAGES + "/" + name + "/relations?database=postgres")
                    .expect(200)
                    .json()
                    .path("relations")
                    .path(0);

            assertThat(image.path("state").asString()).isEqualTo("stopped");
            assertThat(image.path("version").asInt()).isEqualTo(Postgres.NEWEST);
            assertThat(image.path("horizon").path("heldBackBy").toString()).contains("feed");
            assertThat(table.path("name").asString()).isEqualTo("public.\"Odd, \"\"T\"\" é\"");
            assertThat(cluster.start().sql("""
                            select (select max(age(datfrozenxid)) from pg_database), age(relfrozenxid), pg_relation_size(oid), pg_indexes_size(oid)
                            from pg_class where oid = %s""".formatted(table.path("oid"))))
                    .isEqualTo("%s|%s|%s|%s"
                            .formatted(
                                    image.path("xidAge"),
                                    table.path("xidAge"),
                                    table.path("bytes"),
                                    table.path("indexes").path(0).path("bytes")));

            assertThat(api.get(IMAGES + "/" + name).json().path("state").asString())
                    .isEqualTo("running");
            api.get(IMAGES + "/" + name + "/archive").problem(422, "server_running");
            api.delete(IMAGES + "/" + name).expect(204);
        }
    }

    @Test
    void detachingLeavesTheDirectoryAlone() {
        SortedMap<String, String> before = CLUSTER.fingerprint();
        attach(CLUSTER.dataDirectory(), Map.of()).expect(201);
        attach(CLUSTER.dataDirectory(), Map.of()).problem(409, "image_exists");
        assertThat(api.get(IMAGES).json().path("images").findValuesAsString("name"))
                .contains(name, "sample");
        assertThat(api.get(IMAGES + "/" + name + "x").problem(404, "image_not_found"))
                .contains("Did you mean " + name);

        api.delete(IMAGES + "/" + name).expect(204);

        api.delete(IMAGES + "/" + name).problem(404, "image_not_found");
        assertThat(CLUSTER.fingerprint()).isEqualTo(before);
    }

    @Test
    void refusesAPathThatLeavesTheRoots() throws IOException {
        Path root = Files.createDirectory(terminal.resolve("root"));
        Path link = Files.createSymbolicLink(root.resolve("link"), CLUSTER.dataDirectory());
        Path climbing = root.resolve(root.relativize(CLUSTER.dataDirectory()));
        try (TestService narrow = TestService.start("coldvac.attach-roots=" + root)) {
            for (Path path : List.of(CLUSTER.dataDirectory(), terminal.resolve("root2"), link, climbing)) {
                narrow.api()
                        .post(IMAGES, Map.of("name", name, "path", path.toString()))
                        .problem(403, "path_not_allowed");
            }
        }
    }

    @Test
    void refusesWhatIsNoDataDirectory() {
        assertThat(attach(CLUSTER.directory(), Map.of()).problem(422, "not_a_cluster"))
                .contains(CLUSTER.dataDirectory().toString());
        assertThat(attach(terminal.resolve("missing"), Map.of()).problem(422, "not_a_cluster"))
                .contains("does not exist");
        api.get(IMAGES + "/sample").expect(200);
        attach(service.home().resolve("images/sample/data"), Map.of()).problem(403, "path_not_allowed");
        terminal.assertNothingLeftOf(name);
    }

    @Test
    void followsAMappingInPlaceOfTheLink() {
        try (TestCluster moved = CLUSTER.copy()) {
            String oid = terminal.set("DATA", moved.dataDirectory())
                    .run("cd $DATA/pg_tblspc; ln -sfn /srv/production *; ls");
            String place = moved.directory().resolve("far").toString();
            JsonNode unmapped =
                    attach(moved.dataDirectory(), Map.of()).expect(201).json();
            assertThat(unmapped.path("blockers").path(0).path("code").asString())
                    .isEqualTo("link_not_allowed");
            api.get(IMAGES + "/" + name + "/archive").problem(422, "link_not_allowed");
            api.delete(IMAGES + "/" + name).expect(204);

            assertThat(attach(moved.dataDirectory(), Map.of("1", place)).problem(400, "invalid_request"))
                    .contains(oid);
            attach(moved.dataDirectory(), Map.of(oid, "/srv/production")).problem(403, "path_not_allowed");
            attach(moved.dataDirectory(), Map.of("/srv/production", place)).expect(201);

            try (TestCluster restored = terminal.download(name, CLUSTER.postgres())) {
                assertThat(restored.start().sql("select id from away")).isEqualTo("7");
            }
            api.delete(IMAGES + "/" + name).expect(204);
        }
    }

    @Test
    void anImageOfTheFirstFormatSaysWhichLinkItNeedsNamedAndACopyIsRefusedEvenSo() throws IOException {
        try (TestCluster moved = CLUSTER.copy()) {
            String link = terminal.set("DATA", moved.dataDirectory()).run("cd $DATA; echo pg_tblspc/*");
            Map<String, String> links =
                    Map.of(link, moved.directory().resolve("far").toString());
            Path record = Files.createDirectory(service.home().resolve("images/" + name));
            Files.writeString(record.resolve("image.json"), """
                    {"format": 1, "id": "1", "createdAt": "2026-01-01T00:00:00Z", "path": "%s", "links": {},
                     "attributes": {"owners": {}, "modes": {}}}""".formatted(moved.dataDirectory()));

            assertThat(api.get(IMAGES + "/" + name)
                            .expect(200)
                            .json()
                            .path("blockers")
                            .findValuesAsString("detail"))
                    .singleElement()
                    .asString()
                    .contains("\"links\": {\"%s\": \"%s\"}".formatted(link, links.get(link)));
            api.delete(IMAGES + "/" + name).expect(204);
            assertThat(attach(moved.dataDirectory(), links)
                            .json()
                            .path("usable")
                            .asBoolean())
                    .isTrue();

            // Only the registry knows that the two share the tablespace.
            terminal.run("mkdir -p a/b; cp -a $DATA a/b/copy; rm a/b/copy/postmaster.opts");
            String copy = IMAGES + "/" + name + "-copy";
            api.post(
                            IMAGES,
                            Map.of(
                                    "name",
                                    name + "-copy",
                                    "path",
                                    terminal.resolve("a/b/copy").toString(),
                                    "links",
                                    links))
                    .expect(201);
            assertThat(api.get(copy + "/archive").problem(422, "link_not_allowed"))
                    .contains(moved.dataDirectory() + " uses too");
            api.delete(copy).expect(204);
            api.delete(IMAGES + "/" + name).expect(204);
        }
    }

    @Test
    void anotherReplicaSeesTheImagesAndClearsOnlyWhatTheDeadLeft() throws IOException {
        attach(CLUSTER.dataDirectory(), Map.of()).expect(201);
        Path abandoned = Files.createDirectories(service.home().resolve("staging/abandoned/tree"));
        Files.createFile(service.home().resolve("staging/abandoned.lock"));

        try (Staging.Area live = service.bean(Staging.class).open();
                TestCluster store = CLUSTER.copy();
                TestService replica = startReplica(store)) {
            assertThat(abandoned).doesNotExist();
            assertThat(live.path()).exists();
            replica.api().delete(IMAGES + "/" + name).expect(204);
        }

        api.get(IMAGES + "/" + name).problem(404, "image_not_found");
    }

    private TestService startReplica(TestCluster store) {
        String url = store.listenOnLoopback();
        store.start();
        return TestService.start("coldvac.home=" + service.home(), "spring.datasource.url=" + url);
    }

    @Test
    void readsTheFirstFormatAndNamesANewerOne() throws IOException {
        Path record =
                Files.createDirectory(service.home().resolve("images/" + name)).resolve("image.json");
        String first = """
                {"format": 1, "id": "1", "createdAt": "2026-01-01T00:00:00Z", "path": "%s", "links": {},
                 "attributes": {"owners": {"": {"uid": 999, "gid": 999, "user": "postgres", "group": "postgres"}}, "modes": {"a": 256}}}
                """.formatted(CLUSTER.dataDirectory());

        Files.writeString(record, first);
        assertThat(api.get(IMAGES + "/" + name)
                        .expect(200)
                        .json()
                        .path("usable")
                        .asBoolean())
                .isTrue();

        Files.writeString(record, first.replace("\"format\": 1", "\"format\": 2"));
        assertThat(api.get(IMAGES + "/" + name).problem(422, "unsupported_format"))
                .contains("format 2");
        api.get(IMAGES).expect(200);

        Files.writeString(record, "{");
        api.get(IMAGES + "/" + name).problem(422, "corrupt_file");
        api.delete(IMAGES + "/" + name).expect(204);
    }
}
