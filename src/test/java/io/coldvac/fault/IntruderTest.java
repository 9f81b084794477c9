package io.coldvac.fault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coldvac.engine.check.CheckRequest;
import io.coldvac.engine.custody.Recovery;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.fence.DirectoryLock;
import io.coldvac.engine.fence.Fence;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.io.FileStorage;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.engine.vacuum.result.VacuumResult;
import io.coldvac.engine.verify.Verifier;
import io.coldvac.engine.work.WorkControl;
import io.coldvac.testing.Command;
import io.coldvac.testing.Engine;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Real files, real processes and a real server, which all want the same directory. */
class IntruderTest {
    private static final int BATCH_IN_MID_JOB = 10;

    @ParameterizedTest
    @MethodSource("io.coldvac.testing.Postgres#tested")
    void neitherPostgresNorASecondColdvacGetsInDuringAJob(Postgres postgres) {
        Specimen specimen = Specimen.of(postgres);
        try (TestCluster cluster = specimen.cluster()) {
            Path data = cluster.dataDirectory();
            AtomicInteger batches = new AtomicInteger();
            List<String> seen = new ArrayList<>();

            VacuumResult result = OtherProcess.vacuum(data, () -> {
                if (batches.incrementAndGet() == BATCH_IN_MID_JOB) {
                    seen.add(OtherProcess.run(data, "try").out());
                    seen.add(refusalOf(cluster));
                    // As a start script would.
                    Command.of("rm", data.resolve("postmaster.pid")).output();
                    seen.add(refusalOf(cluster));
                }
            });

            assertThat(seen).hasSize(3);
            assertThat(seen.get(0).lines())
                    .containsExactly("vacuum image_busy", "recover image_busy", "verify image_busy");
            assertThat(seen.get(1)).contains("coldvac recover");
            assertThat(seen.get(2)).contains("invalid database cluster state", "run coldvac recover");
            assertThat(result.failures()).isEmpty();
            requireSound(cluster, specimen);
        }
    }

    @ParameterizedTest
    @MethodSource("io.coldvac.testing.Postgres#tested")
    void theFenceOutlivesAKilledProcessAndTravelsWithACopy(Postgres postgres) throws IOException {
        Specimen specimen = Specimen.of(postgres);
        try (TestCluster cluster = specimen.cluster()) {
            assertThat(OtherProcess.run(cluster.dataDirectory(), "die").exitCode())
                    .isEqualTo(OtherProcess.KILLED);

            Path record = cluster.dataDirectory().resolve(Fence.DIRECTORY).resolve("fence");
            Path control = cluster.dataDirectory().resolve(ControlFile.PATH);
            assertThat(Files.readAttributes(record, "unix:uid,gid,mode"))
                    .isEqualTo(Files.readAttributes(control, "unix:uid,gid,mode"));
            assertThat(refusalOf(cluster)).contains("coldvac recover");
            try (TestCluster copy = cluster.copy()) {
                assertThat(Recovery.recover(new FileStorage(), ClusterLocation.of(copy.dataDirectory())))
                        .isTrue();
                assertThat(Recovery.recover(new FileStorage(), ClusterLocation.of(copy.dataDirectory())))
                        .isFalse();
                requireSound(copy, specimen);
            }
        }
    }

    /** A POSIX record lock would go with any descriptor of the file, and admission reads PG_VERSION. */
    @Test
    void theLockOutlivesOtherDescriptorsOfItsFile() throws IOException {
        try (TestCluster cluster = Specimen.of(Postgres.newest()).cluster();
                DirectoryLock _ = DirectoryLock.exclusive(new FileStorage(), cluster.dataDirectory())) {
            Path data = cluster.dataDirectory();
            assertThat(Files.readString(data.resolve("PG_VERSION"))).isNotBlank();
            assertThatThrownBy(() -> DirectoryLock.shared(new FileStorage(), data))
                    .hasMessageContaining("Another coldvac");

            assertThat(OtherProcess.run(data, "try").out().lines())
                    .containsExactly("vacuum image_busy", "recover image_busy", "verify image_busy");
        }
    }

    @Test
    void verifyNoticesAServerThatRanMeanwhile() {
        try (TestCluster cluster = Specimen.of(Postgres.newest()).cluster()) {
            AtomicBoolean first = new AtomicBoolean(true);
            WorkControl control = new WorkControl();
            control.setWorkerLimit(1);
            control.setThrottle((_, _, _) -> {
                if (first.getAndSet(false)) {
                    cluster.start().stop();
                }
                return 0;
            });
            CheckRequest request = Engine.wholeCluster(ClusterLocation.of(cluster.dataDirectory()));

            assertThatThrownBy(() -> new Verifier(new FileStorage()).run(request, control))
                    .isInstanceOfSatisfying(
                            ColdvacException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.IMAGE_CHANGED));
        }
    }

    @Test
    void recoveryRefusesToWriteThroughHardLinks() throws IOException {
        try (TestCluster cluster = Specimen.of(Postgres.newest()).cluster()) {
            assertThat(OtherProcess.run(cluster.dataDirectory(), "die").exitCode())
                    .isEqualTo(OtherProcess.KILLED);
            Files.createLink(
                    cluster.directory().resolve("backup"),
                    cluster.dataDirectory().resolve(ControlFile.PATH));

            assertThatThrownBy(() -> Recovery.recover(new FileStorage(), ClusterLocation.of(cluster.dataDirectory())))
                    .hasMessageContaining("hard links");
        }
    }

    /** Runs the server in the foreground, where it ends at once if it is kept out. */
    private static String refusalOf(TestCluster cluster) {
        return cluster.command("postgres")
                .with("-k", cluster.directory())
                .timeout(Duration.ofMinutes(2))
                .run()
                .err();
    }

    private static void requireSound(TestCluster cluster, Specimen specimen) {
        CheckRequest request = Engine.wholeCluster(ClusterLocation.of(cluster.dataDirectory()));
        assertThat(new Verifier(new FileStorage())
                        .run(request, new WorkControl())
                        .findings())
                .isEmpty();
        assertThat(cluster.dataDirectory().resolve(Fence.DIRECTORY)).doesNotExist();
        assertThat(cluster.dataDirectory().resolve("base/pgsql_tmp")).doesNotExist();
        assertThat(Specimen.rowsOf(cluster.start())).isEqualTo(specimen.rows());
    }
}
