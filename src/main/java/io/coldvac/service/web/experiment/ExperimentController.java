package io.coldvac.service.web.experiment;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.service.experiment.ExperimentJob;
import io.coldvac.service.experiment.ExperimentResult;
import io.coldvac.service.job.Job;
import io.coldvac.service.job.JobPage;
import io.coldvac.service.job.JobQuery;
import io.coldvac.service.job.StoredJson;
import io.coldvac.service.job.intake.JobService;
import io.coldvac.service.web.job.CanWait;
import io.coldvac.service.web.job.JobReplies;
import io.coldvac.service.web.job.Wait;
import io.coldvac.service.web.job.Waiting;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.ExampleObject;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping(ExperimentController.PATH)
@Tag(name = "Experiments", description = "A grid of options over one table, each run on a fresh copy")
final class ExperimentController {
    static final String PATH = "/api/v1/experiments";

    private static final int MAX_LISTED = 200;
    private static final String EXAMPLE = """
            {"image": "sample", "database": "shop", "table": "orders", "repeats": 3,
             "grid": {"parallel": [0, 1], "tidStore": ["bitmap", "radix"]}}""";

    private final JobService jobs;
    private final Waiting waiting;

    ExperimentController(JobService jobs, Waiting waiting) {
        this.jobs = jobs;
        this.waiting = waiting;
    }

    record ExperimentList(List<ExperimentView> experiments, long total) {}

    @PostMapping
    @Operation(
            operationId = "startExperiment",
            summary = "Start an experiment",
            description = "The image itself is only read.")
    @CanWait
    @io.swagger.v3.oas.annotations.parameters.RequestBody(
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON_VALUE,
                            schema = @Schema(implementation = ExperimentRequest.class),
                            examples = @ExampleObject(name = "Workers and TID stores", value = EXAMPLE)))
    @ApiResponse(
            responseCode = "202",
            description = "The experiment, which Location names",
            content = @Content(schema = @Schema(implementation = ExperimentView.class)))
    @ApiResponse(
            responseCode = "200",
            description = "With wait: the experiment has ended",
            content = @Content(schema = @Schema(implementation = ExperimentView.class)))
    Object start(
            @RequestBody ExperimentRequest body,
            @RequestHeader(name = "Idempotency-Key", required = false) @Nullable String idempotencyKey,
            HttpServletRequest request) {
        Wait wait = Wait.of(request);
        String path = request.getContextPath() + PATH;
        return waiting.replyAfter(
                jobs.submit(body.toSubmission(idempotencyKey)).job(),
                wait,
                job -> JobReplies.submitted(job, wait, path).body(view(job)));
    }

    @GetMapping
    @Operation(operationId = "listExperiments", summary = "List the newest " + MAX_LISTED + " experiments")
    ExperimentList list() {
        JobPage page = jobs.list(new JobQuery(Set.of(), null, ExperimentJob.TYPE, null, Map.of(), 0, MAX_LISTED));
        return new ExperimentList(
                page.jobs().stream()
                        .map(job -> ExperimentView.of(job, jobs.progress(job), List.of()))
                        .toList(),
                page.total());
    }

    @GetMapping("/{id}")
    @Operation(operationId = "getExperiment", summary = "Show an experiment and its figures")
    @CanWait
    @ApiResponse(
            responseCode = "200",
            description = "The experiment",
            content = @Content(schema = @Schema(implementation = ExperimentView.class)))
    Object get(@PathVariable String id, HttpServletRequest request) {
        return waiting.replyAfter(
                experiment(id),
                Wait.of(request),
                job -> JobReplies.json(HttpStatus.OK).body(view(job)));
    }

    @GetMapping("/{id}/csv")
    @Operation(
            operationId = "getExperimentCsv",
            summary = "Download an ended experiment's figures, one row for each run")
    @JobReplies.Csv
    Object csv(@PathVariable String id, HttpServletRequest request) {
        return waiting.replyAfter(
                experiment(id),
                Wait.of(request),
                job -> JobReplies.csv(job, "experiment", ended -> result(ended).toCsv()));
    }

    private Job experiment(String id) {
        Job job = jobs.get(id);
        if (!job.type().equals(ExperimentJob.TYPE)) {
            throw new ColdvacException(
                    ErrorCode.NOT_FOUND,
                    "Job " + job.id() + " is no experiment. It is at /api/v1/jobs/" + job.id() + ".");
        }
        return job;
    }

    private ExperimentView view(Job job) {
        return ExperimentView.of(job, jobs.progress(job), result(job).cells());
    }

    private ExperimentResult result(Job job) {
        Optional<String> json = jobs.result(job);
        return json.isPresent() ? StoredJson.read(json.get(), ExperimentResult.class) : new ExperimentResult(List.of());
    }
}
