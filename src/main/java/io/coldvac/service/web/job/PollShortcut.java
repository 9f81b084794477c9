package io.coldvac.service.web.job;

import io.coldvac.service.job.Job;
import io.coldvac.service.job.intake.JobService;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.Optional;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.ServerHttpObservationFilter;
import tools.jackson.databind.json.JsonMapper;

/**
 * Answers a plain {@code GET} of a job that runs here as {@link JobController} would, without the store and the
 * dispatcher. Clients poll while the job wants every processor, and those two are most of what a poll costs. It is the
 * last filter, so the access rules have been applied.
 */
@Component
@Order(Ordered.LOWEST_PRECEDENCE)
final class PollShortcut implements Filter {
    private static final String PREFIX = JobController.PATH + "/";

    private final JobService jobs;
    private final JsonMapper json;

    PollShortcut(JobService jobs, JsonMapper json) {
        this.jobs = jobs;
        this.json = json;
    }

    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        HttpServletRequest http = (HttpServletRequest) request;
        Optional<Job> job = polledJob(http);
        if (job.isEmpty()) {
            chain.doFilter(request, response);
            return;
        }
        ServerHttpObservationFilter.findObservationContext(http)
                .ifPresent(metrics -> metrics.setPathPattern(PREFIX + "{id}"));
        byte[] body = json.writeValueAsBytes(JobView.withoutResult(job.get(), jobs));
        response.setContentType(MediaType.APPLICATION_JSON_VALUE);
        response.setContentLength(body.length);
        response.getOutputStream().write(body);
    }

    private Optional<Job> polledJob(HttpServletRequest request) {
        String path = request.getServletPath();
        return request.getMethod().equals("GET") && request.getQueryString() == null && path.startsWith(PREFIX)
                ? jobs.runningHere(path.substring(PREFIX.length()))
                : Optional.empty();
    }
}
