package io.coldvac.service.web.job;

import io.coldvac.service.job.ProgressRow;
import io.coldvac.service.job.intake.JobService;
import java.util.List;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;

/** {@code pg_stat_progress_vacuum} for the whole service: one row for each table that is being vacuumed. */
@Component
@Endpoint(id = "vacuumprogress")
public final class VacuumProgressEndpoint {
    private final JobService jobs;

    VacuumProgressEndpoint(JobService jobs) {
        this.jobs = jobs;
    }

    @ReadOperation(produces = MediaType.APPLICATION_JSON_VALUE)
    public List<ProgressRow> all() {
        return jobs.running().stream()
                .flatMap(job -> jobs.progress(job).tables().stream())
                .toList();
    }

    @ReadOperation(produces = MediaType.APPLICATION_JSON_VALUE)
    public List<ProgressRow> ofJob(@Selector String jobId) {
        return jobs.progress(jobs.get(jobId)).tables();
    }
}
