package io.coldvac.service.web.job;

import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.enums.ParameterIn;
import io.swagger.v3.oas.annotations.media.Schema;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Describes {@code ?wait=} in the OpenAPI document, for a route that uses {@link Waiting}. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@Parameter(name = "wait", in = ParameterIn.QUERY, description = Waiting.DESCRIPTION, schema = @Schema(type = "string"))
public @interface CanWait {}
