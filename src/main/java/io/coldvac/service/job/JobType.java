package io.coldvac.service.job;

import io.coldvac.engine.options.JobOptions;

/** A kind of work. Every bean of this type can be submitted under its name. */
public interface JobType {

    String name();

    /** The record that its outcomes have as their result. */
    Class<? extends Record> resultType();

    /**
     * Does the work, and returns early once the context's control is cancelled. An interrupted job is run again from
     * its start, so this must be safe to repeat. Throwing {@code IMAGE_BUSY} makes the job wait and try again.
     */
    JobOutcome run(JobContext context);

    /** Renders the report from the stored JSON of the result, for a type whose outcomes come without one. */
    default String report(Job job, String result) {
        throw new IllegalStateException("An outcome of type " + name() + " must have a report");
    }

    /** Whether a job with these options fences and changes its image. */
    default boolean writes(JobOptions options) {
        return false;
    }

    /** Whether a job's throttle and workers can be changed once it is submitted. */
    default boolean isTunable() {
        return true;
    }

    /** False for a type that has a route of its own, and so is not offered by {@code POST /api/v1/jobs}. */
    default boolean isPublic() {
        return true;
    }
}
