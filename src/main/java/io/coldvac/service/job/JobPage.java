package io.coldvac.service.job;

import java.util.List;

/** The answer to a {@link JobQuery}, with the number of matches on all pages. */
public record JobPage(List<Job> jobs, long total) {}
