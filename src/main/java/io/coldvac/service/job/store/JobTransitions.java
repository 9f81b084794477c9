package io.coldvac.service.job.store;

import static io.coldvac.service.job.store.JobRows.ACTIVE;
import static io.coldvac.service.job.store.JobRows.timestamp;
import static java.util.Objects.requireNonNull;

import io.coldvac.engine.error.Problem;
import io.coldvac.service.job.Job;
import io.coldvac.service.job.JobEnd;
import io.coldvac.service.job.JobEnded;
import io.coldvac.service.job.JobProgress;
import io.coldvac.service.job.StoredJson;
import java.time.Duration;
import java.util.List;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Every change of a job's state. Each is one statement that names the state or the lease that it expects, and returns
 * whether it found it. So of two replicas only one wins, and an attempt that has lost its lease changes nothing.
 */
@Component
public final class JobTransitions {
    private static final String HELD = " where id = ? and lease = ? and state = 'running'";
    private static final String BACK_TO_QUEUE =
            "update coldvac_job set state = 'queued', lease = null, replica = null, ";
    private static final String END =
            "update coldvac_job set state = ?, finished_at = ?, error = ?, warnings = ?, waiting_for = null";

    private final JdbcClient jdbc;
    private final ApplicationEventPublisher events;

    public JobTransitions(JdbcClient jdbc, ApplicationEventPublisher events) {
        this.jdbc = jdbc;
        this.events = events;
    }

    /** Queued to running, under a new lease. */
    public boolean claim(Job job, String lease, String replica) {
        return change("""
                update coldvac_job set state = 'running', lease = ?, replica = ?, renewed_at = current_timestamp,
                    attempts = attempts + 1, started_at = coalesce(started_at, ?), waiting_for = null
                where id = ? and state = 'queued'""", lease, replica, timestamp(JobRows.now()), job.id());
    }

    public boolean renew(Job job, String lease) {
        return change("update coldvac_job set renewed_at = current_timestamp" + HELD, job.id(), lease);
    }

    /** Extends the lease, and leaves the progress where other replicas and later attempts can read it. */
    public boolean renew(Job job, String lease, JobProgress progress) {
        return change(
                "update coldvac_job set renewed_at = current_timestamp, progress = ?" + HELD,
                StoredJson.write(progress),
                job.id(),
                lease);
    }

    /** Records what a running job has warned of so far. Its end replaces the list. */
    public boolean warn(Job job, String lease, List<String> warnings) {
        return change("update coldvac_job set warnings = ?" + HELD, StoredJson.write(warnings), job.id(), lease);
    }

    /** Running to queued, by an attempt that stopped cleanly. */
    public boolean release(Job job, String lease, JobProgress progress) {
        return change(
                BACK_TO_QUEUE + "needs_recovery = false, progress = ?" + HELD,
                StoredJson.write(progress),
                job.id(),
                lease);
    }

    /** Running to queued, as though the attempt had never been made. */
    public boolean postpone(Job job, String lease, boolean needsRecovery, String waitingFor) {
        return change(
                BACK_TO_QUEUE + "needs_recovery = ?, waiting_for = ?, attempts = attempts - 1, "
                        + "started_at = case when attempts > 1 then started_at end" + HELD,
                needsRecovery,
                waitingFor,
                job.id(),
                lease);
    }

    /** Running to queued, for an attempt that has not renewed its lease for that long. Zero asks no questions. */
    public boolean revoke(Job job, Duration silence) {
        return change(
                BACK_TO_QUEUE + "needs_recovery = writes, interruptions = interruptions + 1" + HELD
                        + (silence.isZero() ? "" : " and " + notRenewedFor(silence)),
                job.id(),
                requireNonNull(job.status().lease()));
    }

    /** Running to ended. From here on the result that was saved under this lease is the job's. */
    public boolean finish(Job job, String lease, JobEnd end, JobProgress progress) {
        return end(job, end, ", progress = ?" + HELD, StoredJson.write(progress), job.id(), lease);
    }

    /** Queued to ended, unless the image waits for this job to recover it. */
    public boolean drop(Job job, JobEnd end) {
        return end(job, end, " where id = ? and state = 'queued' and not needs_recovery", job.id());
    }

    /** Asks whoever runs the job, now or next, to end it. */
    public boolean requestCancel(Job job) {
        return change("update coldvac_job set cancel_requested = true where id = ? and " + ACTIVE, job.id());
    }

    /** Leases are timed by the store's clock alone, so the replicas' clocks need not agree. */
    static String notRenewedFor(Duration lease) {
        return "renewed_at < current_timestamp - interval '" + lease.toSeconds() + "' second";
    }

    private boolean end(Job job, JobEnd end, String rest, Object... values) {
        Problem error = end.error();
        int changed = jdbc.sql(END + rest)
                .params(end.state().label(), timestamp(JobRows.now()))
                .param(error == null ? null : StoredJson.write(error))
                .param(StoredJson.write(end.warnings()))
                .params(values)
                .update();
        if (changed == 1) {
            events.publishEvent(new JobEnded(job, end));
        }
        return changed == 1;
    }

    private boolean change(String sql, Object... values) {
        return jdbc.sql(sql).params(values).update() == 1;
    }
}
