package io.coldvac.service.job.store;

import io.coldvac.service.image.ImageUsage;
import org.springframework.stereotype.Component;

/** Keeps an image from being deleted under a job. A job ends only after it has let go of its image. */
@Component
final class ActiveJobs implements ImageUsage {
    private final JobStore jobs;

    ActiveJobs(JobStore jobs) {
        this.jobs = jobs;
    }

    @Override
    public boolean isNeeded(String image) {
        return jobs.hasActiveJob(image);
    }
}
