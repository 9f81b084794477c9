package io.coldvac.service.web.job;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.service.job.Job;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.function.Function;
import org.springframework.http.ContentDisposition;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;

/** The replies that the routes of jobs, policies and experiments have in common. */
public final class JobReplies {
    public static final String JOBS = "/api/v1/jobs";

    private static final MediaType CSV = new MediaType("text", "csv", StandardCharsets.UTF_8);

    private JobReplies() {}

    /** Declares the reply of {@link #csv}. */
    @Target(ElementType.METHOD)
    @Retention(RetentionPolicy.RUNTIME)
    @CanWait
    @ApiResponse(
            responseCode = "200",
            description = "RFC 4180 CSV",
            content = @Content(mediaType = "text/csv", schema = @Schema(type = "string")))
    public @interface Csv {}

    /** Not negotiated: a job that has been stored must not be answered with a 406. */
    public static ResponseEntity.BodyBuilder json(HttpStatus status) {
        return ResponseEntity.status(status).contentType(MediaType.APPLICATION_JSON);
    }

    /** For the request that submitted the job, which is now found under {@code path}. */
    public static ResponseEntity.BodyBuilder submitted(Job job, Wait wait, String path) {
        return json(wait.statusOf(job)).location(URI.create(path + "/" + job.id()));
    }

    /** An ended job's figures, as a file whose name begins with {@code stem}. */
    public static ResponseEntity<String> csv(Job job, String stem, Function<Job, String> render) {
        if (!job.state().hasEnded()) {
            throw new ColdvacException(
                    ErrorCode.JOB_NOT_ENDED, "Job " + job.id() + " has not ended. Add ?wait=true to wait for it.");
        }
        ContentDisposition file = ContentDisposition.attachment()
                .filename(stem + "-" + job.id() + ".csv")
                .build();
        return ResponseEntity.ok()
                .contentType(CSV)
                .header(HttpHeaders.CONTENT_DISPOSITION, file.toString())
                .body(render.apply(job));
    }
}
