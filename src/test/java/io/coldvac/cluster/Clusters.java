package io.coldvac.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.coldvac.error.ColdvacException;
import io.coldvac.error.ErrorCode;
import io.coldvac.storage.FileStorage;
import io.coldvac.storage.Storage;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.AbstractStringAssert;

/** Opens test clusters as a job would. */
final class Clusters {
    static final Storage STORAGE = new FileStorage();

    private Clusters() {}

    static ClusterLocation location(TestCluster cluster) {
        return new ClusterLocation(cluster.dataDirectory(), List.of(cluster.directory()), Map.of());
    }

    static Cluster open(TestCluster cluster) {
        return Cluster.admit(STORAGE, location(cluster));
    }

    static Assessment assess(TestCluster cluster) {
        return Admission.assess(STORAGE, location(cluster));
    }

    static Table table(Cluster cluster, String name) {
        return cluster.select("postgres", List.of(name), false).tables().getFirst();
    }

    static AbstractStringAssert<?> assertRefused(ErrorCode code, Runnable action) {
        ColdvacException refusal = catchThrowableOfType(ColdvacException.class, action::run);
        assertThat(refusal).as("the refusal").isNotNull();
        assertThat(refusal.code()).as(refusal.getMessage()).isEqualTo(code);
        return assertThat(refusal.getMessage());
    }

    static void patch(Path file, long position, int... bytes) throws IOException {
        try (RandomAccessFile open = new RandomAccessFile(file.toFile(), "rw")) {
            open.seek(position);
            for (int value : bytes) {
                open.write(value);
            }
        }
    }
}
