package io.coldvac.service.web.image;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.service.web.TestService;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** An operator who trusts uploads can have them analyzed. */
class AnalyzeUploadTest {
    @Test
    void anUploadIsAnalyzedWhereThatIsAllowed() {
        Postgres postgres = Postgres.newest();
        String name = Terminal.newName();
        try (TestService service = TestService.start(
                        "coldvac.recovery.binaries=" + postgres.binDirectory(), "coldvac.upload.allow-analyze=true");
                Terminal terminal = new Terminal(service).set("NAME", name);
                TestCluster cluster =
                        TestCluster.initdb(postgres, "--wal-segsize=1").start()) {
            cluster.sql("create table t as select 1 id");
            terminal.set("DATA", cluster.stop().dataDirectory());
            terminal.curl("tar -C $DATA -cf - . | curl -T - $IMAGES/$NAME").expect(201);

            JsonNode job = service.api()
                    .awaitEnd(service.api()
                            .submit(Map.of("image", name, "tables", List.of("t"), "options", Map.of("analyze", true))));

            assertThat(job.path("state").asString()).as(job::toString).isEqualTo("succeeded");
            assertThat(job.at("/result/analyze/tables").asInt()).isEqualTo(1);
            try (TestCluster back = terminal.download(name, postgres)) {
                assertThat(back.start().sql("select attname from pg_stats where tablename = 't'"))
                        .isEqualTo("id");
            }
        }
    }
}
