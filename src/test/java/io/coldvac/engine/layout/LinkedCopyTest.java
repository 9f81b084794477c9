package io.coldvac.engine.layout;

import static io.coldvac.testing.Clusters.STORAGE;
import static io.coldvac.testing.Clusters.assertRefused;

import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.PgVersion;
import io.coldvac.engine.format.RelFileLocator;
import io.coldvac.testing.Command;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whose a link's files are, judged on bare directories. {@code SharedFilesTest} has real servers. */
class LinkedCopyTest {
    private static final String ORIGINAL = "srv/pg/main";
    private static final String FAR_COPY = "home/clones/one/copy";

    private Path root;

    @BeforeEach
    void createAnOriginal(@TempDir Path temporary) throws IOException {
        root = temporary.toRealPath();
        shell("""
                mkdir -p srv/pg/main home/clones/one mnt/own; cd srv/pg/main
                mkdir -p global base/5 pg_xact pg_wal pg_tblspc/16384/PG_18_202506291/5
                echo 18 > PG_VERSION; touch global/pg_control base/5/1259""");
        start(ORIGINAL);
    }

    private void shell(String script) {
        Command.of("bash", "-ec", script).in(root).output();
    }

    private void start(String directory) {
        shell("echo '/bin/postgres \"-D\" \"%s\" \"-p\" \"1\"' > %s/postmaster.opts"
                .formatted(root.resolve(directory), directory));
    }

    private void moveOut(String name) {
        shell("mv %1$s/%2$s mnt/target; ln -s $PWD/mnt/target %1$s/%2$s".formatted(ORIGINAL, name));
    }

    private ClusterLocation attached(String directory, Map<String, Path> links, ClusterLocation... others) {
        return new ClusterLocation(
                root.resolve(directory),
                List.of(root),
                links,
                ClusterLocation.Confinement.ROOTS,
                () -> List.of(others));
    }

    private ClusterLocation command(String directory, Path... allowed) {
        return new ClusterLocation(root.resolve(directory), List.of(allowed), Map.of());
    }

    private Map<String, Path> naming(String link) {
        return Map.of(link, root.resolve("mnt/target"));
    }

    private static void use(ClusterLocation location) {
        ClusterLayout layout = ClusterLayout.resolve(STORAGE, location, PgVersion.V18);
        layout.inside("global/pg_control");
        layout.inside("pg_xact/0000");
        layout.path(new RelFileLocator(1663, 5, 1259));
        layout.path(new RelFileLocator(16384, 5, 20000));
    }

    private static void assertShared(ClusterLocation location) {
        assertRefused(ErrorCode.LINK_NOT_ALLOWED, () -> use(location)).contains("uses too");
    }

    private static void assertUnproven(ClusterLocation location) {
        assertRefused(ErrorCode.LINK_NOT_ALLOWED, () -> use(location)).contains("nothing shows");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "pg_wal",
                "pg_tblspc",
                "pg_tblspc/16384",
                "pg_tblspc/16384/PG_18_202506291",
                "base",
                "base/5",
                "global",
                "pg_xact"
            })
    void theOriginalPassesAndNoRequestLetsItsCopyThrough(String link) {
        moveOut(link);
        shell("cp -a %s %s; cp -a %2$s srv/pg/again".formatted(ORIGINAL, FAR_COPY));

        use(attached(ORIGINAL, Map.of(), attached(FAR_COPY, Map.of())));
        use(command(ORIGINAL));
        for (String copy : List.of(FAR_COPY, "srv/pg/again")) {
            assertShared(attached(copy, Map.of()));
            assertShared(attached(copy, naming(link)));
            assertShared(command(copy, root));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"pg_wal", "pg_tblspc/16384", "base/5", "pg_xact"})
    void withoutEvidenceTheRequestMustNameTheLink(String link) {
        moveOut(link);
        shell("mv %s %s".formatted(ORIGINAL, FAR_COPY));

        assertRefused(ErrorCode.LINK_NOT_ALLOWED, () -> use(attached(FAR_COPY, Map.of())))
                .contains("\"links\": {\"%s\": \"%s/mnt/target\"}".formatted(link, root));
        assertRefused(ErrorCode.LINK_NOT_ALLOWED, () -> use(command(FAR_COPY)))
                .contains("--link %s=%s/mnt/target".formatted(link, root));
        use(attached(FAR_COPY, naming(link)));
        use(command(FAR_COPY, root.resolve("mnt")));
    }

    @Test
    void aCopyThatWasStartedProvesNothing() {
        moveOut("pg_tblspc/16384");
        shell("sleep 0.1; cp -a %s %s".formatted(ORIGINAL, FAR_COPY));
        start(FAR_COPY);

        assertUnproven(command(FAR_COPY));
        assertShared(attached(FAR_COPY, naming("16384"), attached(ORIGINAL, Map.of())));

        shell("cp -R %s srv/pg/plain".formatted(ORIGINAL));
        start("srv/pg/plain");
        assertShared(command("srv/pg/plain", root));
    }

    @Test
    void aRenamedOriginalIsStillFound() {
        moveOut("pg_wal");
        shell("sleep 0.1; cp -a %1$s srv/pg/copy; mv %1$s srv/pg/renamed".formatted(ORIGINAL));

        assertShared(command("srv/pg/copy", root));
        use(command("srv/pg/renamed", root));
    }

    @Test
    void aRelativeLinkIsJudgedByWhereItLeads() {
        shell("cd srv/pg; mv main/pg_wal wal; ln -s ../wal main/pg_wal; cp -a . ../../home/all; cp -a main copy");

        assertShared(command("srv/pg/copy", root));
        assertUnproven(command("home/all/main"));
        use(command("home/all/main", root.resolve("home/all")));
    }

    @Test
    void noMappingLeadsIntoAnotherClusterOrToAnotherImagesPlace() {
        shell("cp -a %s %s; cp -a %1$s mnt/second".formatted(ORIGINAL, FAR_COPY));
        assertShared(attached(FAR_COPY, Map.of("pg_wal", root.resolve(ORIGINAL + "/pg_wal"))));

        Map<String, Path> own = Map.of("pg_wal", root.resolve("mnt/own"));
        use(attached(FAR_COPY, own));
        assertShared(attached(FAR_COPY, own, attached("mnt/second", own)));
    }

    @Test
    void anotherVersionMayShareATablespacesLocation() {
        moveOut("pg_tblspc/16384");
        shell("cp -a %s srv/pg/old; echo 14 > srv/pg/old/PG_VERSION".formatted(ORIGINAL));
        start("srv/pg/old");
        use(command(ORIGINAL));
    }

    @Test
    void proofDoesNotOpenWhatLiesOutsideTheAttachRoots() {
        moveOut("pg_wal");
        assertRefused(ErrorCode.LINK_NOT_ALLOWED, () -> use(ClusterLocation.of(root.resolve(ORIGINAL))))
                .contains("outside the allowed roots");
    }

    @Test
    void aServerIsKeptFromWhatItWouldReachBehindOurBack() {
        moveOut("pg_tblspc/16384");
        ServerReach.check(STORAGE, command(ORIGINAL), PgVersion.V18);
        shell("cp -a %s %s".formatted(ORIGINAL, FAR_COPY));
        Runnable check = () ->
                ServerReach.check(STORAGE, attached(FAR_COPY, Map.of("16384", root.resolve("mnt/own"))), PgVersion.V18);

        shell(assertRefused(ErrorCode.LINK_NOT_ALLOWED, check)
                .actual()
                .lines()
                .toList()
                .getLast());
        check.run();

        shell("touch %s/backup_label; echo 16384 $PWD/mnt/target > %1$s/tablespace_map".formatted(FAR_COPY));
        assertRefused(ErrorCode.LINK_NOT_ALLOWED, check).contains("tablespace_map");
        shell("rm %s/pg_tblspc/16384".formatted(FAR_COPY));
        assertRefused(
                        ErrorCode.LINK_NOT_ALLOWED,
                        () -> ServerReach.check(STORAGE, command(FAR_COPY, root), PgVersion.V18))
                .contains("tablespace_map", "uses too");
        shell("echo 16384 $PWD/mnt/own > %s/tablespace_map".formatted(FAR_COPY));
        check.run();

        shell("ln -sf $PWD/%s/base/5/1259 %s/base/5/1259".formatted(ORIGINAL, FAR_COPY));
        assertRefused(ErrorCode.LINK_NOT_ALLOWED, check).contains("base/5/1259");
        shell("ln -f %s/base/5/1259 %s/base/5/1259".formatted(ORIGINAL, FAR_COPY));
        assertRefused(ErrorCode.HARD_LINKED_FILE, check);
    }
}
