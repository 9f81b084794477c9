package io.coldvac.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.coldvac.engine.admission.Admission;
import io.coldvac.engine.admission.Assessment;
import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.io.FileStorage;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ClusterLocation;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.AbstractStringAssert;

/** Opens test clusters as a job would. */
public final class Clusters {
    public static final Storage STORAGE = new FileStorage();

    private Clusters() {}

    static ClusterLocation location(TestCluster cluster) {
        return new ClusterLocation(cluster.dataDirectory(), List.of(cluster.directory()), Map.of());
    }

    public static Cluster open(TestCluster cluster) {
        return Admission.open(STORAGE, location(cluster));
    }

    public static Assessment assess(TestCluster cluster) {
        return Admission.assess(STORAGE, location(cluster));
    }

    public static Table table(Cluster cluster, String name) {
        return cluster.select("postgres", List.of(name), false).tables().getFirst();
    }

    public static AbstractStringAssert<?> assertRefused(ErrorCode code, Runnable action) {
        ColdvacException refusal = catchThrowableOfType(ColdvacException.class, action::run);
        assertThat(refusal).as("the refusal").isNotNull();
        assertThat(refusal.code()).as(refusal.getMessage()).isEqualTo(code);
        return assertThat(refusal.getMessage());
    }

    public static void patch(Path file, long position, int... bytes) throws IOException {
        try (RandomAccessFile open = new RandomAccessFile(file.toFile(), "rw")) {
            open.seek(position);
            for (int value : bytes) {
                open.write(value);
            }
        }
    }
}
