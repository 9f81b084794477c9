package io.coldvac.service.web.job;

import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;

/** One page of jobs, newest first. */
record JobList(
        List<JobView> jobs,
        int page,
        int size,
        @Schema(description = "Matches on all pages") long total) {}
