package io.coldvac.service.job.warmup;

import static java.util.Objects.requireNonNull;

import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.engine.options.OptionParser;
import io.coldvac.engine.vacuum.JobControl;
import io.coldvac.engine.vacuum.Vacuum;
import io.coldvac.engine.vacuum.VacuumOptions;
import io.coldvac.engine.vacuum.VacuumRequest;
import io.coldvac.engine.vacuum.VacuumResult;
import io.coldvac.service.image.BundledCluster;
import io.coldvac.service.job.Job;
import io.coldvac.service.job.JobProgress;
import io.coldvac.service.job.queue.Rehearsal;
import io.coldvac.service.job.type.VacuumSummary;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/** One scratch copy of the warm-up's cluster, and the jobs that are run on it. */
final class Practice {
    private static final String DATABASE = "postgres";
    private static final List<String> TABLES = List.of("counted", "shuffled", "tagged", "plain", "notes");
    private static final List<String> TINY_TABLE = List.of("tiny");

    private final Vacuum vacuum;
    private final ClusterLocation location;
    private final Supplier<JobControl> controls;

    /** {@code controls} gives each job its control. */
    Practice(Storage storage, Path scratch, Supplier<JobControl> controls) {
        this.vacuum = new Vacuum(storage);
        this.location = ClusterLocation.of(BundledCluster.WARM_UP.unpack(scratch));
        this.controls = controls;
    }

    /** Leaves the bloat in place, so it can be repeated without the cost of another copy. */
    VacuumResult dryRun(Map<String, Object> options) {
        return run(TABLES, dry(options), controls.get());
    }

    /** Comes last. */
    VacuumResult write(Map<String, Object> options) {
        return run(TABLES, OptionParser.parse(options).vacuum(), controls.get());
    }

    /** A job that is nearly all what every job does once. */
    Rehearsal.Sample tinyJob() {
        Job job = Rehearsal.Sample.newJob();
        JobControl control = controls.get();
        AtomicReference<JobProgress> progress = new AtomicReference<>(JobProgress.of(job, control));
        // The throttle is the one thing that is called while a table is at work.
        control.setThrottle((_, _, _) -> {
            JobProgress now = JobProgress.of(job, control);
            if (!now.tables().isEmpty()) {
                progress.set(now);
            }
            return 0;
        });
        VacuumResult result = run(TINY_TABLE, dry(job.options()), control);
        return new Rehearsal.Sample(job, requireNonNull(progress.get()), VacuumSummary.outcomeOf(result));
    }

    private static VacuumOptions dry(Map<String, Object> options) {
        return OptionParser.parse(options).vacuum().toBuilder().dryRun(true).build();
    }

    private VacuumResult run(List<String> tables, VacuumOptions options, JobControl control) {
        VacuumResult result = vacuum.run(new VacuumRequest(location, DATABASE, tables, options), control);
        if (!result.failures().isEmpty()) {
            throw result.failures().getFirst();
        }
        return result;
    }
}
