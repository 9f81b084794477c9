package io.coldvac.service.web.policy;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.service.job.intake.JobService;
import io.coldvac.service.job.policy.Decision;
import io.coldvac.service.job.policy.ImagePolicy;
import io.coldvac.service.job.policy.Plan;
import io.coldvac.service.job.policy.Policy;
import io.coldvac.service.job.policy.PolicyService;
import io.coldvac.service.web.job.JobReplies;
import io.coldvac.service.web.job.JobView;
import io.coldvac.service.web.job.SubmitsJob;
import io.coldvac.service.web.job.Wait;
import io.coldvac.service.web.job.Waiting;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.ExampleObject;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

@RestController
@Tag(name = "Autovacuum", description = "Policies that choose the tables which need vacuuming")
final class PolicyController {
    static final String SCHEMA = "Policy";

    private static final String OF_IMAGE = "/api/v1/images/{name}/policy";
    private static final String FOR_NEW_IMAGES = "/api/v1/policy";
    private static final String SAMPLE = "sample";
    private static final String NIGHTLY =
            "{\"schedule\": \"30 2 * * *\", \"vacuumScaleFactor\": 0.1, \"options\": {\"maxBytesPerSecond\": \"200MB\"}}";
    // Trying the example must not set the service writing to every directory that is attached afterwards.
    private static final String REPORT_ONLY = "{\"options\": {\"dryRun\": true}}";

    private final PolicyService policies;
    private final JobService jobs;
    private final Waiting waiting;

    PolicyController(PolicyService policies, JobService jobs, Waiting waiting) {
        this.policies = policies;
        this.jobs = jobs;
        this.waiting = waiting;
    }

    @Schema(name = "ImagePolicy")
    record PolicyView(
            String image,
            @Schema(ref = SCHEMA) Map<String, Object> policy,
            @Nullable Instant nextRunAt,
            @Nullable String lastJobId,

            @Schema(description = "Why the last run that was due got no job") @Nullable
            String lastRefusal) {
        static PolicyView of(ImagePolicy row) {
            return new PolicyView(
                    row.image(), row.policy().canonical(), row.nextRunAt(), row.lastJobId(), row.lastRefusal());
        }
    }

    record NewImagePolicy(@Schema(ref = SCHEMA) Map<String, Object> policy) {}

    @Schema(name = "PolicyPlan")
    record PlanView(
            int chosen,
            @Schema(description = "Most urgent first") List<Decision> tables,
            List<String> warnings) {}

    @PutMapping(OF_IMAGE)
    @Operation(
            operationId = "setPolicy",
            summary = "Give an image a policy",
            description = "Unless `onArrival` is false, its first job is queued at once.")
    @io.swagger.v3.oas.annotations.parameters.RequestBody(
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON_VALUE,
                            schema = @Schema(ref = SCHEMA),
                            examples = @ExampleObject(name = "Now and every night", value = NIGHTLY)))
    PolicyView set(@PathVariable @Parameter(example = SAMPLE) String name, @RequestBody JsonNode body) {
        return PolicyView.of(policies.set(name, read(body)));
    }

    @GetMapping(OF_IMAGE)
    @Operation(operationId = "getPolicy", summary = "Show an image's policy, its last job and its next run")
    PolicyView get(@PathVariable @Parameter(example = SAMPLE) String name) {
        return PolicyView.of(policies.get(name));
    }

    @DeleteMapping(OF_IMAGE)
    @ResponseStatus(HttpStatus.NO_CONTENT)
    @Operation(
            operationId = "deletePolicy",
            summary = "Take an image's policy away",
            description = "Jobs that it has queued stay.")
    void remove(@PathVariable @Parameter(example = SAMPLE) String name) {
        policies.remove(name);
    }

    @GetMapping(OF_IMAGE + "/plan")
    @Operation(
            operationId = "explainPolicy",
            summary = "Explain why each table would or would not be chosen now",
            description =
                    "Samples every table and writes nothing. An image without a policy is judged by the defaults.")
    PlanView explain(
            @PathVariable @Parameter(example = SAMPLE) String name,
            @RequestParam(required = false) @Parameter(description = "By default every database") @Nullable
                    String database) {
        Plan plan = policies.explain(name, database);
        List<String> warnings = Stream.concat(
                        plan.warnings().stream(), plan.failures().stream().map(ColdvacException::getMessage))
                .toList();
        return new PlanView(plan.chosen().size(), plan.tables(), warnings);
    }

    @PostMapping(OF_IMAGE + "/run")
    @Operation(
            operationId = "runPolicy",
            summary = "Run an image's policy now",
            description = "An image without a policy is judged by the defaults.")
    @SubmitsJob
    Object run(@PathVariable @Parameter(example = SAMPLE) String name, HttpServletRequest request) {
        Wait wait = Wait.of(request);
        String path = request.getContextPath() + JobReplies.JOBS;
        return waiting.replyAfter(
                policies.runNow(name),
                wait,
                job -> JobReplies.submitted(job, wait, path).body(JobView.of(job, jobs)));
    }

    @PutMapping(FOR_NEW_IMAGES)
    @Operation(
            operationId = "setNewImagePolicy",
            summary = "Set the policy that each new image gets",
            description =
                    "It is copied to every image that is uploaded, attached or recovered from now on and has none.")
    @io.swagger.v3.oas.annotations.parameters.RequestBody(
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON_VALUE,
                            schema = @Schema(ref = SCHEMA),
                            examples = @ExampleObject(name = "Only report", value = REPORT_ONLY)))
    NewImagePolicy setForNewImages(@RequestBody JsonNode body) {
        Policy policy = read(body);
        policies.setForNewImages(policy);
        return new NewImagePolicy(policy.canonical());
    }

    @GetMapping(FOR_NEW_IMAGES)
    @Operation(operationId = "getNewImagePolicy", summary = "Show the policy that each new image gets")
    NewImagePolicy getForNewImages() {
        return new NewImagePolicy(policies.forNewImages().canonical());
    }

    @DeleteMapping(FOR_NEW_IMAGES)
    @ResponseStatus(HttpStatus.NO_CONTENT)
    @Operation(operationId = "deleteNewImagePolicy", summary = "Give new images no policy")
    void removeForNewImages() {
        policies.removeForNewImages();
    }

    private static Policy read(JsonNode body) {
        if (!body.isObject()) {
            throw new ColdvacException(
                    ErrorCode.INVALID_REQUEST,
                    "A policy is a JSON object, such as {\"schedule\": \"6h\"}, or {} for the defaults.");
        }
        return new Policy(JsonMapper.shared().convertValue(body, new TypeReference<Map<String, Object>>() {}));
    }
}
