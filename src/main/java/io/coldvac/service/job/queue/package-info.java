/**
 * Runs queued jobs, on one replica or many.
 *
 * <p>What db-scheduler schedules is not a job but a <em>lane</em>: one task for each image that has work. A turn of the
 * lane runs its first job, and then the lane queues up again with the priority and age of the next. So an image has one
 * job at a time, and the jobs that wait behind it hold no thread and keep no other image waiting. Lanes are derived from
 * the job table, and {@link io.coldvac.service.job.queue.Housekeeper} makes up any that a crash left out.
 *
 * <p>A running job is held under a lease that its replica keeps renewing. When the renewals stop, any replica puts the
 * job back in the queue. The old attempt may be only paused, so two things keep it from the image: before each write it
 * checks that its lease is fresh, and until it has stopped it holds the image's OS lock, which the next attempt waits
 * for. The lease alone could not do it, because a pause can fall between the check and the write.
 */
@NullMarked
package io.coldvac.service.job.queue;

import org.jspecify.annotations.NullMarked;
