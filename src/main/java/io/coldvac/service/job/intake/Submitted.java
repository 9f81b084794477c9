package io.coldvac.service.job.intake;

import io.coldvac.service.job.Job;

/**
 * The answer to a submission.
 *
 * @param replayed the idempotency key was known, and this is the job that it first created
 */
public record Submitted(Job job, boolean replayed) {}
