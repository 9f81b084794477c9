package io.coldvac.fault;

import io.coldvac.storage.ScanOptions;
import io.coldvac.testing.Postgres;
import io.coldvac.vacuum.IndexCleanup;
import io.coldvac.vacuum.JobControl;
import io.coldvac.vacuum.Vacuum;
import io.coldvac.vacuum.VacuumOptions;
import io.coldvac.vacuum.VacuumRequest;
import io.coldvac.vacuum.VacuumResult;
import io.coldvac.vacuum.WalMode;
import io.coldvac.verify.CheckRequest;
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
 */
record Scenario(Postgres postgres, WalMode wal, boolean threaded, boolean wholeCluster) {
    private static final ScanOptions FEW_BUFFERS = new ScanOptions(0, 16, ScanOptions.RUN_BLOCKS, 4096);

    static List<Scenario> all() {
        List<Scenario> all = new ArrayList<>();
        for (Postgres postgres : Postgres.tested()) {
            for (WalMode wal : WalMode.values()) {
                all.add(new Scenario(postgres, wal, false, false));
                all.add(new Scenario(postgres, wal, true, false));
                all.add(new Scenario(postgres, wal, true, true));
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
        VacuumOptions.Builder options = VacuumOptions.builder()
                .wal(wal)
                .parallel(threaded ? 2 : 0)
                .truncate(true)
                .indexCleanup(IndexCleanup.ON);
        if (wholeCluster) {
            VacuumRequest request = new VacuumRequest(
                    SimulatedStorage.LOCATION,
                    null,
                    List.of(),
                    options.freeze(true).build());
            return new Vacuum(storage).run(request, new JobControl());
        }
        options.freeze(threaded)
                .maintenanceWorkMemBytes(VacuumOptions.MIN_WORK_MEM_BYTES)
                .scan(FEW_BUFFERS);
        VacuumRequest request = new VacuumRequest(
                SimulatedStorage.LOCATION, "postgres", Specimen.TABLES, options.build(), ScarceTidStore.FACTORY);
        return new Vacuum(storage).run(request, new JobControl());
    }

    /** All that the job can change. */
    CheckRequest scope() {
        List<String> tables = Stream.concat(Specimen.TABLES.stream(), Stream.of("pg_class", "pg_database"))
                .toList();
        return wholeCluster
                ? CheckRequest.of(SimulatedStorage.LOCATION)
                : new CheckRequest(SimulatedStorage.LOCATION, "postgres", tables, ScanOptions.DEFAULT);
    }

    @Override
    public String toString() {
        return "%s, wal %s, %s, %s"
                .formatted(postgres, wal, threaded ? "threaded" : "inline", wholeCluster ? "whole cluster" : "tables");
    }
}
