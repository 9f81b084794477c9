package io.coldvac.service.web.job;

import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.enums.ParameterIn;
import io.swagger.v3.oas.annotations.media.Schema;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Declares the parameters of a {@link Wait}, for a route that uses {@link Waiting}. */
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@Parameter(
        name = "wait",
        in = ParameterIn.QUERY,
        description = "Hold the reply until the job ends: true, or the longest time to wait, such as 30s or 5min",
        schema = @Schema(type = "string"))
@Parameter(
        name = "fail",
        in = ParameterIn.QUERY,
        description = "Wait, and answer with the job's error unless it has succeeded",
        schema = @Schema(type = "boolean"))
public @interface CanWait {}
