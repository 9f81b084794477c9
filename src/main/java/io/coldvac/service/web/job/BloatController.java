package io.coldvac.service.web.job;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.inspect.Bloat;
import io.coldvac.engine.inspect.BloatCsv;
import io.coldvac.service.job.Job;
import io.coldvac.service.job.StoredJson;
import io.coldvac.service.job.intake.JobService;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Jobs")
final class BloatController {
    /** The results of other jobs, and those that 0.1.0 stored, have no bloat report. */
    record StoredResult(@Nullable List<Bloat> bloat) {}

    private final JobService jobs;
    private final Waiting waiting;

    BloatController(JobService jobs, Waiting waiting) {
        this.jobs = jobs;
        this.waiting = waiting;
    }

    @GetMapping(JobController.PATH + "/{id}/csv")
    @Operation(summary = "Download an ended inspection's bloat report, one row for each table")
    @JobReplies.Csv
    Object getBloatCsv(@PathVariable String id, HttpServletRequest request) {
        return waiting.replyAfter(
                jobs.get(id),
                Wait.of(request),
                job -> JobReplies.csv(job, "bloat", ended -> BloatCsv.render(bloat(ended), "\r\n")));
    }

    private List<Bloat> bloat(Job job) {
        return jobs.result(job)
                .map(json -> StoredJson.read(json, StoredResult.class).bloat())
                .orElseThrow(() -> new ColdvacException(
                        ErrorCode.NOT_FOUND,
                        "Job " + job.id() + " has no bloat report. Submit a new job with \"type\": \"inspect\"."));
    }
}
