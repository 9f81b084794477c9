package io.coldvac.service.job.intake;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.name.SqlName;
import io.coldvac.engine.options.JobOptions;
import io.coldvac.engine.options.OptionParser;
import io.coldvac.service.image.ImageRegistry;
import io.coldvac.service.image.ImageReplay;
import io.coldvac.service.image.store.Image;
import io.coldvac.service.job.Job;
import io.coldvac.service.job.JobProperties;
import io.coldvac.service.job.JobSpec;
import io.coldvac.service.job.JobSubmission;
import io.coldvac.service.job.JobType;
import io.coldvac.service.job.JobTypes;
import io.coldvac.service.job.StoredJson;
import io.coldvac.service.job.store.JobRows;
import io.coldvac.service.job.store.JobStore;
import io.coldvac.service.job.store.JobStore.Idempotency;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.stereotype.Component;

/**
 * Checks a submission and stores it. It refuses what can be seen to be wrong at a glance. Table names are left to the
 * job, since finding them means reading the catalogs, which the job has to do anyway.
 */
@Component
final class JobIntake {
    private static final int MAX_DEADLINE_DAYS = 3650;

    private final JobStore jobs;
    private final JobTypes types;
    private final ImageRegistry images;
    private final ImageReplay replay;
    private final JobProperties settings;

    JobIntake(JobStore jobs, JobTypes types, ImageRegistry images, ImageReplay replay, JobProperties settings) {
        this.jobs = jobs;
        this.types = types;
        this.images = images;
        this.replay = replay;
        this.settings = settings;
    }

    Submitted accept(JobSubmission submission) {
        JobType type = types.named(submission.type());
        JobOptions options = OptionParser.parse(submission.options());
        Idempotency idempotency = idempotency(submission, type, options);
        // First, because a repeat gets its job even if the image has gone or the deadline has passed since.
        Optional<Submitted> repeat = repeatOf(idempotency);
        if (repeat.isPresent()) {
            return repeat.get();
        }
        submission.spec().tables().forEach(SqlName::parse);
        Image image = images.get(submission.image());
        Instant now = JobRows.now();
        Instant deadline = deadline(submission, now);
        checkPriority(submission.priority());
        Job job = new Job(
                UUID.randomUUID().toString(),
                type.name(),
                image.name(),
                DigestUtils.sha256Hex(image.identity().toString()),
                submission.spec(),
                options.canonical(),
                submission.priority(),
                submission.startedBy(),
                now,
                deadline,
                Job.Status.NEW);
        checkUsable(image, job, options);
        try {
            if (jobs.insert(job, type.writes(options), idempotency, settings.maxQueued())) {
                return new Submitted(job, false);
            }
        } catch (DuplicateKeyException raced) {
            return repeatOf(idempotency).orElseThrow(() -> raced);
        }
        return repeatOf(idempotency).orElseThrow(this::queueFull);
    }

    private void checkUsable(Image image, Job job, JobOptions options) {
        if (replay.forAnalyze(image, options.vacuum()) != null && replay.wasAnalyzing(image)) {
            return;
        }
        if (job.spec().recover()) {
            if (options.vacuum().dryRun()) {
                throw invalid("\"recover\" changes the image, and \"dryRun\" promises not to. Recover the image with a "
                        + "job of type \"inspect\" first, or leave one of the two out.");
            }
            return;
        }
        try {
            images.checkUsable(image);
        } catch (ColdvacException refusal) {
            // A job ahead of this one may be changing the very files that were looked at. This one checks again when
            // it starts. With none ahead, look once more: one may have ended just now.
            if (jobs.head(job.lane()).isEmpty()) {
                images.checkUsable(image);
            }
        }
    }

    private Optional<Submitted> repeatOf(@Nullable Idempotency idempotency) {
        if (idempotency == null) {
            return Optional.empty();
        }
        Optional<Job> first = jobs.findByKey(idempotency);
        if (first.isPresent() && jobs.findRepeat(idempotency).isEmpty()) {
            throw new ColdvacException(
                    ErrorCode.IDEMPOTENCY_CONFLICT,
                    "This Idempotency-Key was used for job " + first.get().id()
                            + ", which was a different request. Use a new key for a new request.");
        }
        return first.map(job -> new Submitted(job, true));
    }

    /** The request is compared by its meaning, so that another spelling of it is still a repeat. */
    private static @Nullable Idempotency idempotency(JobSubmission submission, JobType type, JobOptions options) {
        String key = submission.idempotencyKey();
        if (key == null) {
            return null;
        }
        JobSpec spec = submission.spec();
        String meaning = StoredJson.write(Arrays.<@Nullable Object>asList(
                type.name(),
                submission.image(),
                spec.database(),
                spec.tables(),
                new TreeMap<>(spec.parameters()),
                spec.recover(),
                new TreeMap<>(options.canonical()),
                submission.priority(),
                submission.deadline()));
        return new Idempotency(DigestUtils.sha256Hex(key), DigestUtils.sha256Hex(meaning));
    }

    private static @Nullable Instant deadline(JobSubmission submission, Instant now) {
        JobSubmission.Deadline deadline = submission.deadline();
        if (deadline == null) {
            return null;
        }
        Instant time = deadline.from(now).truncatedTo(ChronoUnit.MILLIS);
        if (!time.isAfter(now)) {
            throw invalid("The deadline " + time + " has passed: it is " + now + " now. Give a later time, or a "
                    + "duration such as \"30min\".");
        }
        if (time.isAfter(now.plus(MAX_DEADLINE_DAYS, ChronoUnit.DAYS))) {
            throw invalid("The deadline " + time + " is more than " + MAX_DEADLINE_DAYS + " days away. Leave it out.");
        }
        return time;
    }

    static void checkPriority(int priority) {
        int limit = JobSubmission.MAX_PRIORITY;
        if (priority < -limit || priority > limit) {
            throw invalid("The priority " + priority + " is out of range. Give one from " + -limit + " to " + limit
                    + "; higher runs first.");
        }
    }

    private ColdvacException queueFull() {
        return new ColdvacException(
                ErrorCode.QUEUE_FULL,
                "The queue is full: " + settings.maxQueued() + " jobs are waiting. Try again later, cancel some, or "
                        + "raise coldvac.jobs.max-queued.");
    }

    private static ColdvacException invalid(String message) {
        return new ColdvacException(ErrorCode.INVALID_REQUEST, message);
    }
}
