/**
 * Jobs: what was asked, what state it is in, and what came of it. {@link io.coldvac.service.job.intake.JobService} is the way in, and
 * a {@link io.coldvac.service.job.JobType} bean adds a kind of work.
 *
 * <p>The job store is the truth, and any replica answers from it. Every transition is one conditional statement in a
 * transaction of its own. Transactions are that short on purpose: a replica that is paused inside one would hold
 * its row locks against all the others.
 */
@NullMarked
package io.coldvac.service.job;

import org.jspecify.annotations.NullMarked;
