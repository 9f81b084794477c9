package io.coldvac.service.web;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.error.Problem;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import tools.jackson.databind.json.JsonMapper;

/** Writes problem documents. It does not negotiate: a client that asked for an archive still gets its error as JSON. */
public final class Problems {
    private static final String RETRY_AFTER_SECONDS = "5";

    private Problems() {}

    /** For code outside a controller, such as a filter. A controller just throws. */
    public static void write(HttpServletResponse response, ColdvacException cause) throws IOException {
        write(response, Problem.of(cause));
    }

    static void write(HttpServletResponse response, Problem problem) throws IOException {
        byte[] body = JsonMapper.shared().writeValueAsBytes(problem);
        response.resetBuffer();
        response.setStatus(problem.status());
        response.setContentType(MediaType.APPLICATION_PROBLEM_JSON_VALUE);
        response.setContentLength(body.length);
        if (response.containsHeader(HttpHeaders.CONTENT_DISPOSITION)) {
            // Or a browser would save the error under the name of the download.
            response.setHeader(HttpHeaders.CONTENT_DISPOSITION, "inline");
        }
        if (problem.status() == HttpStatus.TOO_MANY_REQUESTS.value()
                || problem.status() == HttpStatus.SERVICE_UNAVAILABLE.value()) {
            response.setHeader(HttpHeaders.RETRY_AFTER, RETRY_AFTER_SECONDS);
        }
        response.getOutputStream().write(body);
    }

    /** For a refusal by the framework or the container, of which little more than the status is known. */
    static Problem ofStatus(int status, String detail) {
        ErrorCode code = switch (status) {
            case 401 -> ErrorCode.UNAUTHENTICATED;
            case 403 -> ErrorCode.FORBIDDEN;
            case 404 -> ErrorCode.NOT_FOUND;
            case 405 -> ErrorCode.METHOD_NOT_ALLOWED;
            case 406 -> ErrorCode.NOT_ACCEPTABLE;
            case 413, 414, 431 -> ErrorCode.LIMIT_EXCEEDED;
            case 500, 503 -> ErrorCode.INTERNAL_ERROR;
            default -> ErrorCode.INVALID_REQUEST;
        };
        return Problem.of(new ColdvacException(code, detail)).withStatus(status);
    }
}
