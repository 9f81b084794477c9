package io.coldvac.service.web.image;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.custody.WalMode;
import io.coldvac.engine.io.FileStorage;
import io.coldvac.engine.slice.SliceApply;
import io.coldvac.engine.work.WorkControl;
import io.coldvac.service.web.ApiClient;
import io.coldvac.service.web.TestService;
import io.coldvac.testing.Engine;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The service cuts a slice, takes it back as an image, and vacuums it. */
class SliceRouteTest {
    private final TestService service = TestService.shared();
    private final ApiClient api = service.api();
    private final String name = Terminal.newName();

    @AutoClose
    private final Terminal terminal = new Terminal(service).set("NAME", name);

    @Test
    void aSliceMakesTheRoundTrip() {
        try (TestCluster origin = TestCluster.create(Postgres.newest()).start()) {
            origin.sql("""
                    create table "a,b" (id int primary key) partition by hash (id);
                    create table p0 partition of "a,b" for values with (modulus 2, remainder 0);
                    create unlogged table p1 partition of "a,b" for values with (modulus 2, remainder 1);
                    insert into "a,b" select generate_series(1, 5000);
                    delete from "a,b" where id > 1000""");
            String attached = api.attach(origin.stop().dataDirectory());
            terminal.set("ORIGIN", attached)
                    .run("curl -fsS -G --data-urlencode 'table=\"a,b\"' -o slice.tar $IMAGES/$ORIGIN/slice");
            terminal.curl("curl $IMAGES/$ORIGIN/slice?table=nope").problem(404, "table_not_found");
            api.delete("/api/v1/images/" + attached).expect(204);

            // Packed anew, since GNU tar's --delete can lose the members after the one that it removes.
            terminal.run("mkdir less; tar -xf slice.tar -C less --exclude=pg_twophase; tar -cf less.tar -C less .");
            String lacking = "curl -T less.tar $IMAGES/$NAME";
            assertThat(terminal.curl(lacking).problem(422, "slice_incomplete")).contains("pg_twophase");
            assertThat(terminal.curl("curl -T slice.tar $IMAGES/$NAME")
                            .expect(201)
                            .path("slice")
                            .asBoolean())
                    .isTrue();
            Map<String, Object> full = Map.of("full", true, "wal", "none");
            assertThat(api.awaitEnd(api.submit(Map.of("image", name, "options", full)))
                            .toString())
                    .contains("invalid_option", "full cannot run on a slice");
            JsonNode job = api.awaitEnd(api.submit(Map.of("image", name)));
            assertThat(job.at("/result/relations")
                            .valueStream()
                            .map(table -> table.path("name").asString()))
                    .as(job::toString)
                    .containsExactly("public.p0", "public.p1");
            terminal.run("curl -fsS -o done.tar.gz $IMAGES/$NAME/archive?compression=gzip");
            api.delete("/api/v1/images/" + name).expect(204);

            new SliceApply(new FileStorage(), false)
                    .run(terminal.resolve("done.tar.gz"), Engine.location(origin), WalMode.FULL, new WorkControl());

            assertThat(origin.start().sql("""
                            create extension pgstattuple;
                            select sum(tuple_count), sum(dead_tuple_count) from unnest(array['p0', 'p1']) p, pgstattuple(p)""")).isEqualTo("1000|0");
        }
    }
}
