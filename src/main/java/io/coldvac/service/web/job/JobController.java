package io.coldvac.service.web.job;

import static io.coldvac.service.web.job.JobReplies.json;

import io.coldvac.engine.options.ValueTypes;
import io.coldvac.service.job.JobPage;
import io.coldvac.service.job.JobQuery;
import io.coldvac.service.job.JobState;
import io.coldvac.service.job.JobTypes;
import io.coldvac.service.job.intake.JobService;
import io.coldvac.service.job.intake.Submitted;
import io.coldvac.service.web.body.QueryParameters;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.enums.ParameterIn;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.ExampleObject;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.JsonNode;

@RestController
@RequestMapping(JobController.PATH)
@Tag(name = "Jobs", description = "Vacuum, verify and inspect images")
final class JobController {
    static final String PATH = JobReplies.JOBS;
    private static final MediaType TEXT = new MediaType(MediaType.TEXT_PLAIN, StandardCharsets.UTF_8);
    private static final int PAGE_SIZE = 50;
    private static final int MAX_PAGE_SIZE = 1000;

    private final JobService jobs;
    private final JobTypes types;
    private final Waiting waiting;

    JobController(JobService jobs, JobTypes types, Waiting waiting) {
        this.jobs = jobs;
        this.types = types;
        this.waiting = waiting;
    }

    @PostMapping
    @Operation(summary = "Submit a job")
    @SubmitsJob
    @io.swagger.v3.oas.annotations.parameters.RequestBody(
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON_VALUE,
                            schema = @Schema(implementation = JobRequest.class),
                            examples = {
                                @ExampleObject(name = "Vacuum one table", value = JobExamples.VACUUM),
                                @ExampleObject(name = "Dry run of a database", value = JobExamples.DRY_RUN),
                                @ExampleObject(name = "Freeze the whole image", value = JobExamples.FREEZE),
                                @ExampleObject(name = "Slow enough to watch", value = JobExamples.THROTTLED),
                                @ExampleObject(name = "Verify", value = JobExamples.VERIFY),
                                @ExampleObject(name = "Inspect", value = JobExamples.INSPECT)
                            }))
    Object submitJob(
            @RequestBody JobRequest body,
            @Parameter(description = "A repeat with the same key gets the first request's job")
                    @RequestHeader(name = "Idempotency-Key", required = false)
                    @Nullable
                    String idempotencyKey,
            HttpServletRequest request) {
        Wait wait = Wait.of(request);
        Submitted submitted = jobs.submit(body.toSubmission(types, idempotencyKey));
        String path = request.getContextPath() + PATH;
        return waiting.replyAfter(submitted.job(), wait, job -> {
            ResponseEntity.BodyBuilder reply = JobReplies.submitted(job, wait, path);
            if (submitted.replayed()) {
                reply.header("Idempotent-Replayed", "true");
            }
            return reply.body(JobView.of(job, jobs));
        });
    }

    @GetMapping
    @Operation(summary = "List jobs, newest first")
    @Parameter(
            name = "state",
            in = ParameterIn.QUERY,
            description = "One or more, as in queued,running",
            schema = @Schema(type = "string"))
    @Parameter(name = "image", in = ParameterIn.QUERY, schema = @Schema(type = "string"))
    @Parameter(name = "type", in = ParameterIn.QUERY, schema = @Schema(type = "string"))
    @Parameter(
            name = "startedBy",
            in = ParameterIn.QUERY,
            description = "manual or autovacuum",
            schema = @Schema(type = "string"))
    @Parameter(name = "dryRun", in = ParameterIn.QUERY, schema = @Schema(type = "boolean"))
    @Parameter(name = "full", in = ParameterIn.QUERY, schema = @Schema(type = "boolean"))
    @Parameter(name = "page", in = ParameterIn.QUERY, schema = @Schema(type = "integer", defaultValue = "0"))
    @Parameter(
            name = "size",
            in = ParameterIn.QUERY,
            schema = @Schema(type = "integer", defaultValue = "" + PAGE_SIZE, maximum = "" + MAX_PAGE_SIZE))
    JobList listJobs(HttpServletRequest request) {
        QueryParameters given = new QueryParameters(request);
        String type = given.text("type");
        Map<String, Boolean> switches = new HashMap<>();
        for (String option : List.of("dryRun", "full")) {
            String value = given.text(option);
            if (value != null) {
                switches.put(option, (Boolean) ValueTypes.SWITCH.require(option, value));
            }
        }
        JobQuery query = new JobQuery(
                given.list("state").stream().map(JobController::state).collect(Collectors.toSet()),
                given.text("image"),
                type == null ? null : types.named(type).name(),
                given.text("startedBy"),
                switches,
                given.integer("page", 0, 0, Integer.MAX_VALUE),
                given.integer("size", PAGE_SIZE, 1, MAX_PAGE_SIZE));
        JobPage page = jobs.list(query);
        List<JobView> views = page.jobs().stream()
                .map(job -> JobView.withoutResult(job, jobs))
                .toList();
        return new JobList(views, query.page(), query.size(), page.total());
    }

    @GetMapping("/{id}")
    @Operation(summary = "Show a job")
    @CanWait
    @ApiResponse(
            responseCode = "200",
            description = "The job",
            content = @Content(schema = @Schema(implementation = JobView.class)))
    Object getJob(@PathVariable String id, HttpServletRequest request) {
        return waiting.replyAfter(
                jobs.get(id), Wait.of(request), job -> json(HttpStatus.OK).body(JobView.of(job, jobs)));
    }

    @GetMapping("/{id}/report")
    @Operation(summary = "Show an ended job's report", description = "For a vacuum, text shaped like VACUUM VERBOSE.")
    @CanWait
    @ApiResponse(
            responseCode = "200",
            description = "The report",
            content = @Content(mediaType = MediaType.TEXT_PLAIN_VALUE, schema = @Schema(type = "string")))
    Object getJobReport(@PathVariable String id, HttpServletRequest request) {
        return waiting.replyAfter(
                jobs.get(id),
                Wait.of(request),
                job -> ResponseEntity.ok().contentType(TEXT).body(jobs.report(job)));
    }

    @PostMapping("/{id}/cancel")
    @Operation(
            summary = "Cancel a job",
            description = "A running job stops at a batch boundary and keeps its finished work.")
    @CanWait
    @ApiResponse(
            responseCode = "200",
            description = "The job has ended",
            content = @Content(schema = @Schema(implementation = JobView.class)))
    @ApiResponse(
            responseCode = "202",
            description = "The job has been told to stop",
            content = @Content(schema = @Schema(implementation = JobView.class)))
    Object cancelJob(@PathVariable String id, HttpServletRequest request) {
        Wait wait = Wait.of(request);
        return waiting.replyAfter(
                jobs.cancel(id),
                wait,
                job -> json(job.state().hasEnded() ? HttpStatus.OK : HttpStatus.ACCEPTED)
                        .body(JobView.of(job, jobs)));
    }

    @PatchMapping("/{id}")
    @Operation(summary = "Retune a queued or running job")
    @io.swagger.v3.oas.annotations.parameters.RequestBody(
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON_VALUE,
                            schema = @Schema(implementation = JobPatch.class),
                            examples = @ExampleObject(name = "Throttle and workers", value = JobExamples.RETUNE)))
    JobView changeJob(@PathVariable String id, @RequestBody JsonNode body) {
        return JobView.of(jobs.change(id, JobPatch.read(body)), jobs);
    }

    private static JobState state(String given) {
        String label = given.toLowerCase(Locale.ROOT).replace("canceled", "cancelled");
        for (JobState state : JobState.values()) {
            if (state.label().equals(label)) {
                return state;
            }
        }
        String labels = Arrays.stream(JobState.values()).map(JobState::label).collect(Collectors.joining(", "));
        throw QueryParameters.invalid("state", given, "The states are " + labels + ".");
    }
}
