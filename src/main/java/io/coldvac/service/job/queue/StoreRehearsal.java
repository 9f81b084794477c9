package io.coldvac.service.job.queue;

import io.coldvac.service.job.Job;
import io.coldvac.service.job.JobEnd;
import io.coldvac.service.job.JobState;
import io.coldvac.service.job.store.JobStore;
import io.coldvac.service.job.store.JobTransitions;
import io.coldvac.service.job.store.ResultStore;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Takes a made-up job through the store, in a transaction that is rolled back and so locks no row that others see. */
@Component
final class StoreRehearsal implements Rehearsal {
    private final JobStore jobs;
    private final ResultStore results;
    private final JobTransitions transitions;
    private final TransactionTemplate transaction;

    StoreRehearsal(JobStore jobs, ResultStore results, JdbcClient jdbc, TransactionTemplate transaction) {
        this.jobs = jobs;
        this.results = results;
        this.transitions = new JobTransitions(jdbc, _ -> {});
        this.transaction = transaction;
    }

    @Override
    public void rehearse(Sample sample) {
        Job job = sample.job();
        String lease = job.id();
        transaction.executeWithoutResult(status -> {
            status.setRollbackOnly();
            jobs.insert(job, true, null, Integer.MAX_VALUE);
            transitions.claim(jobs.head(job.lane()).orElseThrow(), lease, job.startedBy());
            transitions.renew(job, lease, sample.progress());
            results.save(job, lease, sample.outcome());
            transitions.finish(job, lease, JobEnd.succeeded(), sample.progress().ended(JobState.SUCCEEDED));
            results.result(jobs.find(job.id()).orElseThrow());
        });
    }
}
