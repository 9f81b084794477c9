package io.coldvac.service.job.queue;

import io.coldvac.engine.error.Problem;
import io.coldvac.service.job.ImageMeters;
import io.coldvac.service.job.Job;
import io.coldvac.service.job.JobEnded;
import io.coldvac.service.job.JobState;
import io.coldvac.service.job.JobType;
import io.coldvac.service.job.JobTypes;
import io.coldvac.service.job.store.JobStore;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.springframework.context.event.EventListener;
import org.springframework.dao.DataAccessException;
import org.springframework.stereotype.Component;

/** The queue in Prometheus. The gauges read the store, so all replicas agree on them; the rest count this replica. */
@Component
final class JobMetrics implements ImageMeters {
    private static final String NO_ERROR = "none";

    private final MeterRegistry meters;
    private final JobTypes types;

    JobMetrics(MeterRegistry meters, JobStore jobs, JobTypes types) {
        this.meters = meters;
        this.types = types;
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

    @Override
    public void register(String image) {
        for (JobType type : types.all()) {
            Tags tags = tags(image, type.name());
            Arrays.stream(JobState.values()).filter(JobState::hasEnded).forEach(state -> ended(tags, state, NO_ERROR));
            failed(tags);
            waited(tags);
            ran(tags);
        }
    }

    @EventListener
    void record(JobEnded event) {
        Job job = event.job();
        Tags tags = tags(job.image(), job.type());
        Problem error = event.end().error();
        ended(tags, event.end().state(), error == null ? NO_ERROR : error.code())
                .increment();
        if (event.end().state() == JobState.FAILED) {
            failed(tags).increment();
        }
        Instant startedAt = job.status().startedAt();
        if (startedAt != null) {
            waited(tags).record(Duration.between(job.createdAt(), startedAt));
            ran(tags).record(Duration.between(startedAt, Instant.now()));
        }
    }

    private static Tags tags(String image, String type) {
        return Tags.of(IMAGE, image, "type", type);
    }

    private Counter ended(Tags tags, JobState state, String code) {
        return meters.counter("coldvac.jobs.ended", tags.and("state", state.label(), "code", code));
    }

    /** For alerts. There are too many error codes to give each a series ahead of its first failure. */
    private Counter failed(Tags tags) {
        return meters.counter("coldvac.jobs.failed", tags);
    }

    private Timer waited(Tags tags) {
        return timer("coldvac.job.wait", "From submission to the first start", tags);
    }

    private Timer ran(Tags tags) {
        return timer("coldvac.job.run", "From the first start to the end", tags);
    }

    private Timer timer(String name, String description, Tags tags) {
        return Timer.builder(name).description(description).tags(tags).register(meters);
    }
}
