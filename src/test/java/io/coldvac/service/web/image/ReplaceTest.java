package io.coldvac.service.web.image;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.fence.DirectoryLock;
import io.coldvac.engine.io.FileStorage;
import io.coldvac.service.web.ApiClient;
import io.coldvac.service.web.TestService;
import io.coldvac.service.web.job.Bloat;
import io.coldvac.testing.FileTrees;
import io.coldvac.testing.TestCluster;
import java.nio.file.Path;
import java.util.Map;
import java.util.SortedMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** An upload takes the place of an image whole, or not at all. */
class ReplaceTest {
    private static final String REPLACE = " \"$IMAGES/$NAME?replace=true\"";

    @AutoClose
    private static final TestCluster CLUSTER = Bloat.copy();

    private final TestService service = TestService.shared();
    private final ApiClient api = service.api();
    private final String name = Terminal.newName();
    private final String route = "/api/v1/images/" + name;
    private final Path data = service.home().resolve("images/" + name + "/data");

    @AutoClose
    private final Terminal terminal =
            new Terminal(service).set("DATA", CLUSTER.dataDirectory()).set("NAME", name);

    @BeforeEach
    void pack() {
        terminal.run("touch old new; for v in old new; do tar -cf $v.tar -C $DATA . -C $PWD $v; done");
    }

    @AfterEach
    void deleteImage() {
        api.delete(route).expect(204);
        terminal.assertNothingLeftOf(name);
    }

    @Test
    void theFilesChangeAndThePolicyStays() {
        terminal.curl("curl -T old.tar" + REPLACE).expect(201);
        api.put(route + "/policy", Map.of("onArrival", false, "priority", 7)).expect(200);
        terminal.curl("curl -T new.tar $IMAGES/$NAME").problem(409, "image_exists");

        terminal.curl("curl -T new.tar" + REPLACE).expect(201);

        assertThat(data.resolve("new")).exists();
        assertThat(data.resolve("old")).doesNotExist();
        assertThat(api.get(route + "/policy").json().at("/policy/priority").asInt())
                .isEqualTo(7);
        api.awaitSuccess(api.submit(Bloat.job(name, "t0")));
    }

    @Test
    void aBrokenUploadAReaderOrAJobLeavesTheFormerImage() {
        terminal.curl("curl -T old.tar $IMAGES/$NAME").expect(201);
        SortedMap<String, String> before = FileTrees.fingerprint(data);

        terminal.curl("head -c 3000000 new.tar > cut.tar; curl -T cut.tar" + REPLACE)
                .problem(400, "invalid_archive");
        try (DirectoryLock _ = DirectoryLock.shared(new FileStorage(), data)) {
            terminal.curl("curl -T new.tar" + REPLACE).problem(409, "image_busy");
            String waiting = api.submit(Bloat.job(name, "t0"));
            terminal.curl("curl -T new.tar" + REPLACE).problem(409, "image_in_use");
            api.post("/api/v1/jobs/" + waiting + "/cancel?wait", "").expect(200);
        }

        assertThat(FileTrees.fingerprint(data)).isEqualTo(before);
    }

    @Test
    void anAttachedDirectoryIsNotReplaced() {
        api.post(
                        "/api/v1/images",
                        Map.of("name", name, "path", CLUSTER.dataDirectory().toString()))
                .expect(201);

        assertThat(terminal.curl("curl -T new.tar" + REPLACE).problem(409, "image_exists"))
                .contains("attached");
        assertThat(api.get(route).json().get("kind").asString()).isEqualTo("attached");
    }
}
