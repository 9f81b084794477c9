package io.coldvac.service.job.queue;

import io.coldvac.engine.budget.ResourceBudget;
import io.coldvac.engine.custody.Recovery;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.fence.DirectoryLock;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.options.JobOptions;
import io.coldvac.engine.options.OptionParser;
import io.coldvac.service.image.ImageRegistry;
import io.coldvac.service.image.ImageReplay;
import io.coldvac.service.image.store.Image;
import io.coldvac.service.job.Job;
import io.coldvac.service.job.JobContext;
import io.coldvac.service.job.JobOutcome;
import io.coldvac.service.job.JobSpec;
import io.coldvac.service.job.JobType;
import io.coldvac.service.job.JobTypes;
import org.springframework.stereotype.Component;

/** The steps of a {@link Turn} that touch the image. */
@Component
final class ImageWork {
    private final ImageRegistry images;
    private final ImageReplay replay;
    private final JobTypes types;
    private final ResourceBudget budget;
    private final Storage storage;

    ImageWork(ImageRegistry images, ImageReplay replay, JobTypes types, ResourceBudget budget, Storage storage) {
        this.images = images;
        this.replay = replay;
        this.types = types;
        this.budget = budget;
        this.storage = storage;
    }

    /** Spares a job that waits for its image from showing as running at every try. */
    boolean isStillBusy(Job job) {
        try {
            DirectoryLock.exclusive(storage, images.get(job.image()).location().dataDirectory())
                    .close();
            return false;
        } catch (ColdvacException e) {
            // Any other trouble is for the attempt to find and report.
            return e.code() == ErrorCode.IMAGE_BUSY;
        }
    }

    /** Finishes the batch that a dead attempt left half written, and lifts its fence. */
    void recover(Attempt attempt) {
        Recovery.recover(
                attempt.guard(storage), images.get(attempt.job().image()).location());
    }

    JobOutcome run(Attempt attempt) {
        Job job = attempt.job();
        JobSpec spec = job.spec();
        JobType type = types.named(job.type());
        Image image = images.get(job.image());
        JobOptions submitted = OptionParser.parse(job.options());
        boolean analyzes = replay.forAnalyze(image, submitted.vacuum()) != null && type.writes(submitted);
        if (spec.recover() || (analyzes && replay.wasAnalyzing(image))) {
            replay.recover(image, attempt.control());
        }
        images.checkUsable(image);
        try {
            JobOptions options = attempt.join(budget);
            return type.run(new JobContext(
                    job.id(),
                    image,
                    spec.database(),
                    spec.tables(),
                    options,
                    spec.parameters(),
                    attempt.control(),
                    attempt.guard(storage),
                    attempt::showProgress));
        } finally {
            attempt.leaveBudget();
        }
    }
}
