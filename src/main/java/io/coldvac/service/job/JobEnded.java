package io.coldvac.service.job;

/** Published, as a Spring event, by the one replica whose statement ended the job. */
public record JobEnded(Job job, JobEnd end) {}
