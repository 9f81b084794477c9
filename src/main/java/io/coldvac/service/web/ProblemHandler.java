package io.coldvac.service.web;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.error.Problem;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Objects;
import org.apache.tomcat.util.http.InvalidParameterException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.Ordered;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.dao.RecoverableDataAccessException;
import org.springframework.dao.TransientDataAccessException;
import org.springframework.http.converter.HttpMessageNotReadableException;
import org.springframework.stereotype.Component;
import org.springframework.web.ErrorResponse;
import org.springframework.web.HttpMediaTypeNotAcceptableException;
import org.springframework.web.HttpRequestMethodNotSupportedException;
import org.springframework.web.method.annotation.MethodArgumentTypeMismatchException;
import org.springframework.web.servlet.HandlerExceptionResolver;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.servlet.resource.NoResourceFoundException;
import org.springframework.web.util.DisconnectedClientHelper;

/** Turns whatever a route or Spring MVC throws into a problem document. */
@Component
final class ProblemHandler implements HandlerExceptionResolver, Ordered {
    private static final Logger LOG = LoggerFactory.getLogger(ProblemHandler.class);

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public @Nullable ModelAndView resolveException(
            HttpServletRequest request, HttpServletResponse response, @Nullable Object handler, Exception failure) {
        if (response.isCommitted()) {
            // Unhandled, the container breaks the connection, so that half a download cannot pass for a whole one.
            return DisconnectedClientHelper.isClientDisconnectedException(failure) ? new ModelAndView() : null;
        }
        if (failure instanceof ErrorResponse refusal) {
            refusal.getHeaders().toSingleValueMap().forEach(response::setHeader);
        }
        try {
            Problems.write(response, describe(request, failure));
        } catch (IOException clientGone) {
            LOG.debug("Could not send a problem document", clientGone);
        }
        return new ModelAndView();
    }

    private static Problem describe(HttpServletRequest request, Exception failure) {
        String route = request.getMethod() + " " + request.getRequestURI();
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof ColdvacException known) {
                if (known.code() == ErrorCode.INTERNAL_ERROR) {
                    LOG.error("{} failed", route, failure);
                }
                return Problem.of(known);
            }
        }
        return switch (failure) {
            case NoResourceFoundException _ ->
                ImageNames.objectionTo(request)
                        .map(Problem::of)
                        .orElse(Problems.ofStatus(
                                404, "There is no route " + route + ". /swagger-ui.html lists the routes."));
            case HttpRequestMethodNotSupportedException e ->
                Problems.ofStatus(
                        405, "There is no route " + route + ". Use one of " + e.getSupportedHttpMethods() + ".");
            case HttpMediaTypeNotAcceptableException _ ->
                Problems.ofStatus(
                        406, route + " has no reply of the type that Accept asks for. Leave that header out.");
            case HttpMessageNotReadableException _ ->
                Problems.ofStatus(400, "The request body is missing or was cut short. Send one JSON object.");
            case MethodArgumentTypeMismatchException e ->
                Problems.ofStatus(
                        400,
                        "The parameter \"" + e.getName() + "\" cannot be \"" + e.getValue()
                                + "\". /swagger-ui.html shows what it takes.");
            case InvalidParameterException _ ->
                Problems.ofStatus(400, "The query string cannot be read. Percent-encode its values as UTF-8.");
            case ErrorResponse e ->
                Problems.ofStatus(
                        e.getStatusCode().value(),
                        Objects.requireNonNullElse(e.getBody().getDetail(), route + " was refused."));
            case DataAccessResourceFailureException _,
                    TransientDataAccessException _,
                    RecoverableDataAccessException _ ->
                Problem.of(new ColdvacException(
                        ErrorCode.STORE_UNAVAILABLE, "The job store does not answer. Try again shortly."));
            case DataAccessException e -> {
                // Its message has the statement in it, which is for the log alone.
                LOG.error(
                        "{} failed in the job store: {}",
                        route,
                        e.getMostSpecificCause().toString());
                yield Problem.of(new ColdvacException(
                        ErrorCode.STORE_UNAVAILABLE, "The job store failed, and the log says why. Try again shortly."));
            }
            default -> unexpected(route, failure);
        };
    }

    private static Problem unexpected(String route, Exception failure) {
        if (DisconnectedClientHelper.isClientDisconnectedException(failure)) {
            return Problems.ofStatus(400, "The request was cut short. Send it again.");
        }
        LOG.error("{} failed", route, failure);
        return Problem.of(ColdvacException.of(failure));
    }
}
