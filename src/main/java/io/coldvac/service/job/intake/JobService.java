package io.coldvac.service.job.intake;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.error.Problem;
import io.coldvac.service.job.Job;
import io.coldvac.service.job.JobEnd;
import io.coldvac.service.job.JobPage;
import io.coldvac.service.job.JobProgress;
import io.coldvac.service.job.JobQuery;
import io.coldvac.service.job.JobState;
import io.coldvac.service.job.JobSubmission;
import io.coldvac.service.job.JobTypes;
import io.coldvac.service.job.store.JobStore;
import io.coldvac.service.job.store.JobTransitions;
import io.coldvac.service.job.store.ResultStore;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Service;

/** Everything that can be asked of jobs. Each method works on any replica, wherever the job runs. */
@Service
public final class JobService {
    private final JobIntake intake;
    private final JobStore jobs;
    private final JobTransitions transitions;
    private final ResultStore results;
    private final JobTypes types;
    private final JobDispatcher dispatcher;

    JobService(
            JobIntake intake,
            JobStore jobs,
            JobTransitions transitions,
            ResultStore results,
            JobTypes types,
            JobDispatcher dispatcher) {
        this.types = types;
        this.intake = intake;
        this.jobs = jobs;
        this.transitions = transitions;
        this.results = results;
        this.dispatcher = dispatcher;
    }

    public Submitted submit(JobSubmission submission) {
        Submitted submitted = intake.accept(submission);
        if (!submitted.replayed()) {
            dispatcher.reschedule(submitted.job().lane());
        }
        return submitted;
    }

    public Job get(String id) {
        return jobs.find(id)
                .orElseThrow(() -> new ColdvacException(
                        ErrorCode.JOB_NOT_FOUND,
                        "There is no job \"" + id
                                + "\". It may be past its retention; GET /api/v1/jobs lists the jobs."));
    }

    public JobPage list(JobQuery query) {
        return jobs.list(query);
    }

    public List<Job> running() {
        return jobs.running();
    }

    /**
     * Live for a job on this replica, and otherwise as its replica last stored it. The percentage is always the stored
     * one: a higher one would fall after a crash, or in the next reply of another replica.
     */
    public JobProgress progress(Job job) {
        JobProgress stored = job.status().progress();
        if (job.state() != JobState.RUNNING) {
            return stored.atRest(job.state());
        }
        return dispatcher
                .liveProgress(job.id())
                .map(live -> live.withPercent(stored.percent()))
                .orElse(stored);
    }

    /** The result as JSON text. A job has one if it has ended and got as far as its tables. */
    public Optional<String> result(Job job) {
        return results.result(job);
    }

    public String report(Job job) {
        if (!job.state().hasEnded()) {
            throw new ColdvacException(
                    ErrorCode.JOB_NOT_ENDED,
                    "Job " + job.id() + " is " + job.state().label()
                            + ", so it has no report yet. Add ?wait=true to wait for it.");
        }
        Optional<String> report = results.report(job)
                .or(() -> results.result(job)
                        .map(result -> types.named(job.type()).report(job, result)));
        Problem error = job.status().error();
        return report.orElse(error == null ? "NOTICE:  the job was cancelled\n" : error.toReportLine());
    }

    /** A queued job ends at once, and a running one at its next batch boundary. Cancelling twice is no error. */
    public Job cancel(String id) {
        Job job = get(id);
        if (transitions.drop(job, JobEnd.cancelled())) {
            dispatcher.reschedule(job.lane());
        } else if (transitions.requestCancel(job)) {
            dispatcher.steer(id);
        } else {
            Job ended = get(id);
            if (ended.state() != JobState.CANCELLED) {
                throw hasEnded(ended, "cancelled");
            }
        }
        return get(id);
    }

    /** Changes the throttle, the workers or the priority of a job that is queued or running. */
    public Job change(String id, JobRetuning change) {
        Job job;
        do {
            job = get(id);
            if (job.state().hasEnded()) {
                throw hasEnded(job, "changed");
            }
            if (!change.options().isEmpty() && !types.named(job.type()).isTunable()) {
                throw new ColdvacException(
                        ErrorCode.INVALID_OPTION,
                        "The options of this " + job.type()
                                + " cannot change, since its runs could then not be compared. Change only its priority, or cancel it and start another.");
            }
        } while (!jobs.replace(job, change.applyTo(job.options()), change.priority()));
        dispatcher.steer(id);
        if (change.priority() != null) {
            dispatcher.reschedule(job.lane());
        }
        return get(id);
    }

    private static ColdvacException hasEnded(Job job, String action) {
        return new ColdvacException(
                ErrorCode.JOB_ENDED,
                "Job " + job.id() + " has ended (" + job.state().label() + "), so it cannot be " + action + ".");
    }
}
