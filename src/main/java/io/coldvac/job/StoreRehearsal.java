package io.coldvac.job;

import io.coldvac.options.OptionParser;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Takes a made-up job through the store, in a transaction that is rolled back and so locks no row that others see. */
@Component
final class StoreRehearsal implements Rehearsal {
    private static final String NAME = "warm-up";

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
    public void rehearse(JobOutcome sample) {
        String id = UUID.randomUUID().toString();
        JobSpec spec = new JobSpec(NAME, List.of(NAME), Map.of(), false);
        Map<String, Object> options = OptionParser.parse(Map.of("wal", "none")).canonical();
        Job job = new Job(id, NAME, NAME, id, spec, options, 0, NAME, JobRows.now(), null, Job.Status.NEW);
        transaction.executeWithoutResult(status -> {
            status.setRollbackOnly();
            jobs.insert(job, true, null, Integer.MAX_VALUE);
            transitions.claim(jobs.head(id).orElseThrow(), id, NAME);
            results.save(job, id, sample);
            transitions.finish(job, id, JobEnd.succeeded(), JobProgress.NONE);
            results.result(jobs.find(id).orElseThrow());
        });
    }
}
