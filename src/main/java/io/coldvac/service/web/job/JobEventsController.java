package io.coldvac.service.web.job;

import io.coldvac.service.job.Job;
import io.coldvac.service.job.intake.JobService;
import io.coldvac.service.job.intake.JobWatch;
import io.coldvac.service.web.connection.Presence;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.mvc.method.annotation.SseEmitter;

/** A job as a stream of server-sent events. Each event is the whole job, so a client that reconnects misses nothing. */
@RestController
@Tag(name = "Jobs")
final class JobEventsController {
    /** Keeps proxies from closing a quiet stream, and finds the clients that vanished without a word. */
    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(10);

    private final JobService jobs;
    private final JobWatch watch;

    JobEventsController(JobService jobs, JobWatch watch) {
        this.jobs = jobs;
        this.watch = watch;
    }

    @GetMapping("/api/v1/jobs/{id}/events")
    @Operation(
            summary = "Follow a job",
            description =
                    "A `progress` event whenever the job changes, then one `end` event. The data of each is the job.")
    @ApiResponse(
            responseCode = "200",
            description = "The stream",
            content = @Content(mediaType = MediaType.TEXT_EVENT_STREAM_VALUE, schema = @Schema(type = "string")))
    ResponseEntity<SseEmitter> followJob(@PathVariable String id) {
        Job job = jobs.get(id);
        EventStream stream = new EventStream();
        stream.emitter.onCompletion(stream.client::end);
        Thread.startVirtualThread(() -> stream.run(job));
        // The header tells nginx, and so the usual Ingress, to pass each event on at once.
        return ResponseEntity.ok().header("X-Accel-Buffering", "no").body(stream.emitter);
    }

    private final class EventStream {
        private final SseEmitter emitter = new SseEmitter(Waiting.NO_TIMEOUT);
        private final Presence client = Presence.ofCurrentRequest();
        private @Nullable JobView lastSent;
        private long lastSentNanos;

        void run(Job job) {
            try {
                Job last = watch.follow(job, Wait.LONGEST, seen -> client.isThere() && show(seen));
                if (last.state().hasEnded()) {
                    send("end", JobView.of(last, jobs));
                }
                emitter.complete();
            } catch (RuntimeException | InterruptedException e) {
                emitter.completeWithError(e);
            }
        }

        private boolean show(Job job) {
            JobView view = JobView.withoutResult(job, jobs);
            if (view.equals(lastSent) && System.nanoTime() - lastSentNanos < LONGEST_SILENCE.toNanos()) {
                return true;
            }
            lastSent = view;
            lastSentNanos = System.nanoTime();
            return send("progress", view);
        }

        private boolean send(String event, JobView view) {
            try {
                emitter.send(SseEmitter.event().name(event).data(view, MediaType.APPLICATION_JSON));
                return true;
            } catch (IOException | IllegalStateException clientGone) {
                return false;
            }
        }
    }
}
