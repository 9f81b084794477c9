package io.coldvac.engine.vacuum.request;

import io.coldvac.engine.custody.WalMode;
import io.coldvac.engine.page.ScanOptions;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The options of a job. Where a component is null, the table's reloptions, the cluster's settings and then VACUUM's
 * default decide.
 *
 * @param full whether tables are shrunk. The others are then vacuumed as thoroughly as can be
 * @param parallel workers beside the leader; null takes the cores. A worker limit set on the job's control overrides it
 * @param tableParallel a cap on {@code parallel} for single tables, by SQL name; it overrides {@code parallel_workers}
 * @param maintenanceWorkMemBytes the limit of each table's dead-TID store
 * @param failsafe whether a table close to wraparound drops the throttle, index vacuuming and truncation
 * @param ignoreInconsistency whether to go on after a reset of the WAL, and without a look for pages from the future
 */
public record VacuumOptions(
        boolean full,
        boolean freeze,
        boolean analyze,
        @Nullable Boolean truncate,
        boolean disablePageSkipping,
        boolean processToast,
        @Nullable IndexCleanup indexCleanup,
        @Nullable Integer parallel,
        Map<String, Integer> tableParallel,
        int heapVacuumWorkers,
        long maintenanceWorkMemBytes,
        boolean failsafe,
        boolean dryRun,
        boolean ignoreInconsistency,
        WalMode wal,
        ScanOptions scan) {
    public static final long MIN_WORK_MEM_BYTES = 64L << 10;

    public VacuumOptions {
        tableParallel = Map.copyOf(tableParallel);
        freeze |= full;
        disablePageSkipping |= full;
        indexCleanup = full && indexCleanup == null ? IndexCleanup.ON : indexCleanup;
        if (maintenanceWorkMemBytes < MIN_WORK_MEM_BYTES
                || heapVacuumWorkers < 0
                || (parallel != null && parallel < 0)) {
            throw new IllegalArgumentException("a vacuum option is out of range");
        }
    }

    public static Builder builder() {
        return new Builder();
    }

    public Builder toBuilder() {
        return builder()
                .full(full)
                .freeze(freeze)
                .analyze(analyze)
                .truncate(truncate)
                .disablePageSkipping(disablePageSkipping)
                .processToast(processToast)
                .indexCleanup(indexCleanup)
                .parallel(parallel)
                .tableParallel(tableParallel)
                .heapVacuumWorkers(heapVacuumWorkers)
                .maintenanceWorkMemBytes(maintenanceWorkMemBytes)
                .failsafe(failsafe)
                .dryRun(dryRun)
                .ignoreInconsistency(ignoreInconsistency)
                .wal(wal)
                .scan(scan);
    }

    /** Starts from the defaults. */
    public static final class Builder {
        private boolean full;
        private boolean freeze;
        private boolean analyze;
        private @Nullable Boolean truncate;
        private boolean disablePageSkipping;
        private boolean processToast = true;
        private @Nullable IndexCleanup indexCleanup;
        private @Nullable Integer parallel;
        private Map<String, Integer> tableParallel = Map.of();
        private int heapVacuumWorkers;
        private long maintenanceWorkMemBytes = 1L << 30;
        private boolean failsafe = true;
        private boolean dryRun;
        private boolean ignoreInconsistency;
        private WalMode wal = WalMode.FULL;
        private ScanOptions scan = ScanOptions.DEFAULT;

        private Builder() {}

        public Builder full(boolean value) {
            full = value;
            return this;
        }

        public Builder freeze(boolean value) {
            freeze = value;
            return this;
        }

        public Builder analyze(boolean value) {
            analyze = value;
            return this;
        }

        public Builder truncate(@Nullable Boolean value) {
            truncate = value;
            return this;
        }

        public Builder disablePageSkipping(boolean value) {
            disablePageSkipping = value;
            return this;
        }

        public Builder processToast(boolean value) {
            processToast = value;
            return this;
        }

        public Builder indexCleanup(@Nullable IndexCleanup value) {
            indexCleanup = value;
            return this;
        }

        public Builder parallel(@Nullable Integer value) {
            parallel = value;
            return this;
        }

        public Builder tableParallel(Map<String, Integer> value) {
            tableParallel = value;
            return this;
        }

        public Builder heapVacuumWorkers(int value) {
            heapVacuumWorkers = value;
            return this;
        }

        public Builder maintenanceWorkMemBytes(long value) {
            maintenanceWorkMemBytes = value;
            return this;
        }

        public Builder failsafe(boolean value) {
            failsafe = value;
            return this;
        }

        public Builder dryRun(boolean value) {
            dryRun = value;
            return this;
        }

        public Builder ignoreInconsistency(boolean value) {
            ignoreInconsistency = value;
            return this;
        }

        public Builder wal(WalMode value) {
            wal = value;
            return this;
        }

        public Builder scan(ScanOptions value) {
            scan = value;
            return this;
        }

        public VacuumOptions build() {
            return new VacuumOptions(
                    full,
                    freeze,
                    analyze,
                    truncate,
                    disablePageSkipping,
                    processToast,
                    indexCleanup,
                    parallel,
                    tableParallel,
                    heapVacuumWorkers,
                    maintenanceWorkMemBytes,
                    failsafe,
                    dryRun,
                    ignoreInconsistency,
                    wal,
                    scan);
        }
    }
}
