package io.coldvac.testing;

import io.coldvac.engine.check.CheckRequest;
import io.coldvac.engine.io.FileStorage;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.engine.page.ScanOptions;
import io.coldvac.engine.vacuum.JobControl;
import io.coldvac.engine.vacuum.Vacuum;
import io.coldvac.engine.vacuum.request.VacuumOptions;
import io.coldvac.engine.vacuum.request.VacuumRequest;
import io.coldvac.engine.vacuum.result.VacuumResult;
import io.coldvac.engine.verify.CheckReport;
import io.coldvac.engine.verify.Verifier;
import io.coldvac.engine.verify.VerifyResult;
import io.coldvac.engine.work.WorkControl;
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

    /** A check of every table, with default options. */
    public static CheckRequest wholeCluster(ClusterLocation location) {
        return new CheckRequest(location, null, List.of(), ScanOptions.DEFAULT);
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
