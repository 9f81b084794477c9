package io.coldvac.service.job.queue;

import io.coldvac.engine.options.OptionParser;
import io.coldvac.service.job.Job;
import io.coldvac.service.job.JobOutcome;
import io.coldvac.service.job.JobProgress;
import io.coldvac.service.job.JobSpec;
import io.coldvac.service.job.store.JobRows;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * A part of a job's way through the service that can be walked without a job. Code that runs once for each job would
 * stay interpreted for hundreds of jobs, so the warm-up walks every bean of this type until it is compiled.
 */
public interface Rehearsal {
    /** Takes a few milliseconds, and leaves nothing that a client can see. */
    void rehearse(Sample sample);

    /** A job that was never submitted, with its progress at one moment and what came of it. */
    record Sample(Job job, JobProgress progress, JobOutcome outcome) {
        private static final String NAME = "warm-up";

        /** Its id is its lane as well, so it shares that with no other. */
        public static Job newJob() {
            String id = UUID.randomUUID().toString();
            JobSpec spec = new JobSpec(NAME, List.of(NAME), Map.of(), false);
            Map<String, Object> options =
                    OptionParser.parse(Map.of("wal", "none")).canonical();
            return new Job(id, NAME, NAME, id, spec, options, 0, NAME, JobRows.now(), null, Job.Status.NEW);
        }
    }
}
