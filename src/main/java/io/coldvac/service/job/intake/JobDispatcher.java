package io.coldvac.service.job.intake;

import io.coldvac.service.job.JobProgress;
import java.util.Optional;

/** What {@link JobService} needs from the queue. Each call follows a write to the job store. */
public interface JobDispatcher {

    /** The lane has a new job, or has lost one. */
    void reschedule(String lane);

    /** The job was cancelled or retuned. An attempt on another replica learns that from the store instead. */
    void steer(String id);

    /** The job's progress this instant, if it runs on this replica. */
    Optional<JobProgress> liveProgress(String id);
}
