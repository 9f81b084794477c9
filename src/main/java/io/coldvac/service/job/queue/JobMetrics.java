package io.coldvac.service.job.queue;

import io.coldvac.engine.error.Problem;
import io.coldvac.service.job.Job;
import io.coldvac.service.job.JobEnded;
import io.coldvac.service.job.JobState;
import io.coldvac.service.job.store.JobStore;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.springframework.context.event.EventListener;
import org.springframework.dao.DataAccessException;
import org.springframework.stereotype.Component;

/** The queue in Prometheus. The gauges read the store, so all replicas agree on them; the rest count this replica. */
@Component
final class JobMetrics {
    private final MeterRegistry meters;

    JobMetrics(MeterRegistry meters, JobStore jobs) {
        this.meters = meters;
        for (JobState state : List.of(JobState.QUEUED, JobState.RUNNING)) {
            Gauge.builder("coldvac.jobs", () -> count(jobs, state))
                    .description("Jobs in the store, over all replicas")
                    .tag("state", state.label())
                    .register(meters);
        }
    }

    private static double count(JobStore jobs, JobState state) {
        try {
            return (double) jobs.count(state);
        } catch (DataAccessException storeAway) {
            return Double.NaN;
        }
    }

    @EventListener
    void record(JobEnded ended) {
        Job job = ended.job();
        Problem error = ended.end().error();
        String state = ended.end().state().label();
        meters.counter(
                        "coldvac.jobs.ended",
                        "type",
                        job.type(),
                        "state",
                        state,
                        "code",
                        error == null ? "none" : error.code())
                .increment();
        Instant startedAt = job.status().startedAt();
        if (startedAt != null) {
            timer("coldvac.job.wait", "From submission to the first start", job)
                    .record(Duration.between(job.createdAt(), startedAt));
            timer("coldvac.job.run", "From the first start to the end", job)
                    .record(Duration.between(startedAt, Instant.now()));
        }
    }

    private Timer timer(String name, String description, Job job) {
        return Timer.builder(name)
                .description(description)
                .tag("type", job.type())
                .register(meters);
    }
}
