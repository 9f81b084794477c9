package io.coldvac.service.experiment;

import io.coldvac.engine.admission.Admission;
import io.coldvac.engine.archive.Trees;
import io.coldvac.engine.budget.ResourceBudget;
import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.fence.DirectoryLock;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.engine.vacuum.JobControl;
import io.coldvac.service.image.store.Staging;
import io.coldvac.service.job.JobContext;
import io.coldvac.service.job.JobOutcome;
import io.coldvac.service.job.JobProgress;
import io.coldvac.service.job.JobType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.stereotype.Component;

/** Runs an experiment as a job. It only reads the image, and no job can write to that in the meantime. */
@Component
public final class ExperimentJob implements JobType {
    public static final String TYPE = "experiment";

    private static final long CANCEL_POLL_MILLIS = 50;

    private final Storage storage;
    private final ResourceBudget budget;
    private final Staging staging;

    ExperimentJob(Storage storage, ResourceBudget budget, Staging staging) {
        this.storage = storage;
        this.budget = budget;
        this.staging = staging;
    }

    @Override
    public String name() {
        return TYPE;
    }

    @Override
    public Class<ExperimentResult> resultType() {
        return ExperimentResult.class;
    }

    @Override
    public boolean isTunable() {
        return false;
    }

    @Override
    public boolean isPublic() {
        return false;
    }

    @Override
    public JobOutcome run(JobContext job) {
        Experiment plan = Experiment.ofParameters(job.parameters());
        Map<Map<String, Object>, List<Measurement>> runs = new LinkedHashMap<>();
        List<ColdvacException> failures = new ArrayList<>();
        try (DirectoryLock _ =
                        DirectoryLock.shared(storage, job.image().location().dataDirectory());
                Staging.Area area = staging.open()) {
            runAll(job, plan, area.path().resolve("data"), runs);
        } catch (IOException e) {
            failures.add(ColdvacException.io("copy", job.image().location().dataDirectory(), e));
        } catch (ColdvacException e) {
            if (runs.isEmpty()) {
                throw e;
            }
            failures.add(e);
        }
        boolean cancelled = failures.removeIf(failure -> failure.code() == ErrorCode.CANCELLED);
        ExperimentResult result = new ExperimentResult(runs.entrySet().stream()
                .map(cell ->
                        new ExperimentResult.Cell(cell.getKey(), Measurement.median(cell.getValue()), cell.getValue()))
                .toList());
        return new JobOutcome(result, result.toReport(), List.of(), failures, cancelled);
    }

    private void runAll(JobContext job, Experiment plan, Path place, Map<Map<String, Object>, List<Measurement>> runs)
            throws IOException {
        ClusterLocation origin = job.image().location();
        Cluster cluster = Admission.open(storage, origin);
        ImageCopy copy = new ImageCopy(
                storage,
                cluster,
                cluster.select(job.database(), job.tables(), true).tables());
        List<Map<String, Object>> cells = plan.grid().cells();
        int total = 1 + plan.repeats() * cells.size();
        AtomicInteger done = new AtomicInteger();
        long start = System.nanoTime();
        job.showProgress(() -> progress(done.get(), total, (System.nanoTime() - start) / 1e9));
        // The cells take turns, so that a drift in the machine's speed falls on all alike. Run 0 warms the JIT.
        for (int run = 0; run < total; run = done.incrementAndGet()) {
            Map<String, Object> cell = cells.get(Math.max(0, run - 1) % cells.size());
            copy.copyTo(place, job.control());
            if (!cluster.control().equals(Admission.admit(storage, origin).control())) {
                throw new ColdvacException(
                        ErrorCode.IMAGE_CHANGED, "The image changed during the experiment. Run it again.");
            }
            Measurement measured = measure(job, plan.base().with(cell), place);
            if (run > 0) {
                runs.computeIfAbsent(cell, _ -> new ArrayList<>()).add(measured);
            }
            Trees.delete(place);
        }
    }

    private static JobProgress progress(int done, int total, double seconds) {
        Double eta = done == 0 ? null : seconds / done * (total - done);
        return new JobProgress(100.0 * done / total, eta, total, done, null, List.of());
    }

    /** Each run has a control of its own, for its own counters and limits. */
    private Measurement measure(JobContext job, Variant variant, Path place) {
        JobControl control = new JobControl();
        try (ScheduledExecutorService watch = Executors.newSingleThreadScheduledExecutor()) {
            var _ = watch.scheduleWithFixedDelay(
                    () -> {
                        if (job.control().isCancelled()) {
                            control.cancel();
                        }
                    },
                    0,
                    CANCEL_POLL_MILLIS,
                    TimeUnit.MILLISECONDS);
            return variant.measure(storage, budget, ClusterLocation.of(place), job.database(), job.tables(), control);
        }
    }
}
