package io.coldvac.testing;

import io.coldvac.cluster.ClusterLocation;
import io.coldvac.storage.FileStorage;
import io.coldvac.storage.ScanOptions;
import io.coldvac.storage.WorkControl;
import io.coldvac.vacuum.JobControl;
import io.coldvac.vacuum.Vacuum;
import io.coldvac.vacuum.VacuumOptions;
import io.coldvac.vacuum.VacuumRequest;
import io.coldvac.vacuum.VacuumResult;
import io.coldvac.verify.CheckReport;
import io.coldvac.verify.CheckRequest;
import io.coldvac.verify.Verifier;
import io.coldvac.verify.VerifyResult;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs the engine on a stopped test cluster, as a job would. */
public final class Engine {
    private Engine() {}

    /** Vacuums, and demands that no table fails and that verify accepts the tables afterwards. */
    public static VacuumResult vacuum(
            TestCluster cluster, VacuumOptions options, @Nullable String database, String... tables) {
        VacuumResult result = attempt(cluster, options, new JobControl(), database, tables);
        if (!result.failures().isEmpty()) {
            throw result.failures().getFirst();
        }
        verify(cluster, database, tables);
        return result;
    }

    /** Demands that verify finds nothing. */
    public static void verify(TestCluster cluster, @Nullable String database, String... tables) {
        CheckRequest request = new CheckRequest(location(cluster), database, List.of(tables), ScanOptions.DEFAULT);
        VerifyResult verdict = new Verifier(new FileStorage()).run(request, new WorkControl());
        if (!verdict.isSound()) {
            throw new AssertionError(CheckReport.render(verdict));
        }
    }

    /** Vacuums, and leaves it to the caller to judge the result. */
    public static VacuumResult attempt(
            TestCluster cluster,
            VacuumOptions options,
            JobControl control,
            @Nullable String database,
            String... tables) {
        return new Vacuum(new FileStorage())
                .run(new VacuumRequest(location(cluster), database, List.of(tables), options), control);
    }

    /** Links may lead anywhere in the cluster's scratch directory, where its tablespaces are. */
    public static ClusterLocation location(TestCluster cluster) {
        return new ClusterLocation(cluster.dataDirectory(), List.of(cluster.directory()), Map.of());
    }
}
