package io.coldvac.engine.layout;

import static io.coldvac.testing.Clusters.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.PgVersion;
import io.coldvac.engine.format.RelFileLocator;
import io.coldvac.testing.Clusters;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClusterLayoutTest {
    private static final RelFileLocator IN_TABLESPACE = new RelFileLocator(16384, 5, 20000);
    private static final String FILE = "PG_18_202506291/5/20000";

    private Path root;
    private Path data;
    private Path production;
    private Path copy;

    @BeforeEach
    void createACopyThatLinksToProduction(@TempDir Path temporary) throws IOException {
        root = temporary.toRealPath();
        data = root.resolve("roots/data");
        production = Files.createDirectories(root.resolve("roots-production"));
        copy = Files.createDirectories(root.resolve("copy"));
        Files.createDirectories(data.resolve("base"));
        Files.createSymbolicLink(
                Files.createDirectories(data.resolve("pg_tblspc")).resolve("16384"), production);
    }

    private ClusterLayout resolve(Path allowed, Map<String, Path> links) {
        return ClusterLayout.resolve(
                Clusters.STORAGE, new ClusterLocation(data, List.of(allowed), links), PgVersion.V18);
    }

    @Test
    void followsALinkOnlyWhereTheCallerVouches() {
        assertRefused(ErrorCode.LINK_NOT_ALLOWED, () -> resolve(root.resolve("roots"), Map.of()))
                .contains("pg_tblspc/16384", production.toString(), "map");
        assertThat(resolve(root, Map.of()).path(IN_TABLESPACE).toString()).isEqualTo(production + "/" + FILE);
    }

    @Test
    void aMappingWinsOverTheLinkInEverySpelling() {
        for (String key : List.of("16384", "pg_tblspc/16384", production.toString(), production + "/")) {
            assertThat(resolve(root, Map.of(key, copy)).path(IN_TABLESPACE).toString())
                    .isEqualTo(copy + "/" + FILE);
        }
        assertThat(resolve(data, Map.of("16384", copy, "pg_wal", copy)).walDirectory())
                .isEqualTo(copy);
    }

    @Test
    void refusesAMappingThatFitsNothing() {
        assertRefused(ErrorCode.INVALID_REQUEST, () -> resolve(root, Map.of("16385", copy)))
                .contains("pg_tblspc/16384");
        assertRefused(ErrorCode.MISSING_FILE, () -> resolve(root, Map.of("16384", root.resolve("absent"))));
    }

    @Test
    void tellsOfADanglingLinkOnlyUnderARoot() throws IOException {
        Files.delete(production);
        assertRefused(ErrorCode.MISSING_FILE, () -> resolve(root, Map.of())).contains("does not exist");
        assertRefused(ErrorCode.LINK_NOT_ALLOWED, () -> resolve(data, Map.of()));
    }

    @Test
    void checksLinksFurtherDown() throws IOException {
        Files.createSymbolicLink(data.resolve("base/5"), production);
        Files.createSymbolicLink(copy.resolve("PG_18_202506291"), production);
        ClusterLayout layout = resolve(data, Map.of("16384", copy));
        assertRefused(ErrorCode.LINK_NOT_ALLOWED, () -> layout.path(new RelFileLocator(1663, 5, 1259)))
                .contains("base/5");
        assertRefused(ErrorCode.LINK_NOT_ALLOWED, () -> layout.path(IN_TABLESPACE));

        Files.createSymbolicLink(data.resolve("pg_wal"), production);
        assertRefused(ErrorCode.LINK_NOT_ALLOWED, () -> resolve(data, Map.of("16384", copy)))
                .contains("pg_wal");
    }
}
