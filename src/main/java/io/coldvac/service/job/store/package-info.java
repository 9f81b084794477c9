/**
 * The job store: its connection, its migrations, and the rows of jobs and results. It touches no image's files.
 *
 * <p>The job store is the truth, and any replica answers from it. Every transition is one conditional statement in a
 * transaction of its own. Transactions are that short on purpose: a replica that is paused inside one would hold its
 * row locks against all the others.
 */
@NullMarked
package io.coldvac.service.job.store;

import org.jspecify.annotations.NullMarked;
