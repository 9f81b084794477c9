package io.coldvac.service.job.queue;

import io.coldvac.engine.error.Problem;
import io.coldvac.service.job.Job;
import io.coldvac.service.job.JobEnded;
import io.coldvac.service.job.JobState;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** One line in the log for each job that ends, whether or not it ever ran. */
@Component
final class JobLog {
    private static final Logger LOG = LoggerFactory.getLogger(JobLog.class);

    @EventListener
    void write(JobEnded ended) {
        Job job = ended.job();
        JobState state = ended.end().state();
        Problem error = ended.end().error();
        LOG.atLevel(state == JobState.FAILED ? Level.WARN : Level.INFO)
                .log(
                        "Job {} ({} of {}) {}{}",
                        job.id(),
                        job.type(),
                        job.image(),
                        state.label(),
                        error == null ? "" : " with " + error.code() + ": " + error.detailOnOneLine());
    }
}
