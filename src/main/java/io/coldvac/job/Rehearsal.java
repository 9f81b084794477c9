package io.coldvac.job;

/**
 * A part of a job's way through the service that can be walked without a job. Code that runs once for each job would
 * stay interpreted for hundreds of jobs, so the warm-up walks every bean of this type until it is compiled.
 */
public interface Rehearsal {

    /** Takes a few milliseconds, and leaves nothing that a client can see. */
    void rehearse(JobOutcome sample);
}
