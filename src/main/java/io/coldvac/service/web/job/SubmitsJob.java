package io.coldvac.service.web.job;

import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Declares the replies of a route that answers with the job that it has queued. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@CanWait
@ApiResponse(
        responseCode = "202",
        description = "The job, which Location names",
        content = @Content(schema = @Schema(implementation = JobView.class)))
@ApiResponse(
        responseCode = "200",
        description = "With wait: the job has ended, and its state says how",
        content = @Content(schema = @Schema(implementation = JobView.class)))
public @interface SubmitsJob {}
