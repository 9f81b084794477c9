package io.coldvac.fault;

import io.coldvac.engine.check.CheckRequest;
import io.coldvac.engine.custody.WalMode;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.engine.page.ScanOptions;
import io.coldvac.engine.vacuum.JobControl;
import io.coldvac.engine.vacuum.Vacuum;
import io.coldvac.engine.vacuum.request.IndexCleanup;
import io.coldvac.engine.vacuum.request.VacuumOptions;
import io.coldvac.engine.vacuum.request.VacuumRequest;
import io.coldvac.engine.vacuum.result.VacuumResult;
import io.coldvac.testing.Engine;
import io.coldvac.testing.Postgres;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/**
 * One job to injure.
 *
 * @param threaded whether batches are committed in the background, as on a disk, or by the workers, as in memory
 * @param wholeCluster whether it freezes every database, which moves the cluster's limits; otherwise it takes the
 *     specimen's tables with so little memory that there are several index rounds and the journal is reused
 * @param sliced whether the tables were vacuumed in a slice, so that the job to injure is the apply
 */
record Scenario(Postgres postgres, WalMode wal, boolean threaded, boolean wholeCluster, boolean sliced) {
    private static final ScanOptions FEW_BUFFERS = new ScanOptions(0, 16, ScanOptions.RUN_BLOCKS, 4096);

    Scenario(Postgres postgres, WalMode wal, boolean threaded, boolean wholeCluster) {
        this(postgres, wal, threaded, wholeCluster, false);
    }

    static List<Scenario> all() {
        List<Scenario> all = new ArrayList<>();
        for (Postgres postgres : Postgres.tested()) {
            for (WalMode wal : WalMode.values()) {
                all.add(new Scenario(postgres, wal, false, false));
                all.add(new Scenario(postgres, wal, true, false));
                all.add(new Scenario(postgres, wal, true, true));
                // The quick share gives each version one way of committing for each kind of log.
                boolean threaded = (wal == WalMode.FULL) == postgres.equals(Postgres.newest());
                all.add(new Scenario(postgres, wal, threaded, false, true));
                if (Effort.ALL_FAULTS) {
                    all.add(new Scenario(postgres, wal, !threaded, false, true));
                }
            }
        }
        return all;
    }

    Specimen specimen() {
        return Specimen.of(postgres);
    }

    /** Half of the jobs also find their tables in many segments, and have too few descriptors for them. */
    boolean isSegmented() {
        return !threaded;
    }

    SimulatedStorage storage() {
        return (isSegmented()
                        ? specimen().segmented().withoutSpareDescriptors()
                        : specimen().storage())
                .inMemory(!threaded);
    }

    SplittableRandom random() {
        return new SplittableRandom(Effort.SEED * 31 + toString().hashCode());
    }

    VacuumResult run(SimulatedStorage storage) {
        return sliced ? SliceSpecimen.of(this).applyTo(storage) : vacuum(storage, SimulatedStorage.LOCATION);
    }

    /** Runs the job after an injury, and follows its advice if the slice no longer fits. */
    VacuumResult runAgain(SimulatedStorage storage) {
        try {
            return run(storage);
        } catch (ColdvacException e) {
            if (!sliced || !e.getMessage().contains("vacuum the cluster in place")) {
                throw e;
            }
            return vacuum(storage, SimulatedStorage.LOCATION);
        }
    }

    VacuumResult vacuum(Storage storage, ClusterLocation location) {
        VacuumOptions.Builder options = VacuumOptions.builder()
                .wal(wal)
                .parallel(threaded ? 2 : 0)
                .truncate(true)
                .indexCleanup(IndexCleanup.ON);
        if (wholeCluster) {
            VacuumRequest request = new VacuumRequest(
                    location, null, List.of(), options.freeze(true).build());
            return new Vacuum(storage).run(request, new JobControl());
        }
        options.freeze(threaded)
                .maintenanceWorkMemBytes(VacuumOptions.MIN_WORK_MEM_BYTES)
                .scan(FEW_BUFFERS);
        VacuumRequest request =
                new VacuumRequest(location, "postgres", Specimen.TABLES, options.build(), ScarceTidStore.FACTORY);
        return new Vacuum(storage).run(request, new JobControl());
    }

    /** All that the job can change. */
    CheckRequest scope() {
        List<String> tables = Stream.concat(Specimen.TABLES.stream(), Stream.of("pg_class", "pg_database"))
                .toList();
        return wholeCluster
                ? Engine.wholeCluster(SimulatedStorage.LOCATION)
                : new CheckRequest(SimulatedStorage.LOCATION, "postgres", tables, ScanOptions.DEFAULT);
    }

    @Override
    public String toString() {
        return "%s, wal %s, %s, %s%s"
                .formatted(
                        postgres,
                        wal,
                        threaded ? "threaded" : "inline",
                        wholeCluster ? "whole cluster" : "tables",
                        sliced ? ", apply" : "");
    }
}
