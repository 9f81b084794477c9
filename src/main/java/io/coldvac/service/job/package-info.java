/**
 * What a job is: what was asked, what state it is in, and what came of it. A {@link io.coldvac.service.job.JobType}
 * bean adds a kind of work. The packages below this one take jobs in, store them and run them, and it uses none of
 * them.
 */
@NullMarked
package io.coldvac.service.job;

import org.jspecify.annotations.NullMarked;
