/**
 * Shares workers and I/O between the jobs of one process.
 *
 * <p>PostgreSQL divides its cost limit by the number of autovacuum jobs, whether they use their part or not, and a
 * job's parallel workers all live on that one part. Here a limit is a {@code Meter} that pays off the debts of all
 * waiting workers at an equal rate. So a job gets a share for each active worker, and a job that is slow for reasons
 * of its own takes nothing from the others. No estimate of demand is needed, and the sum is never over the limit.
 *
 * <p>A worker owes each run of pages to its job's meters and to the service's, and goes on when all are paid. With no
 * limit set, no lock is taken.
 */
@NullMarked
package io.coldvac.engine.budget;

import org.jspecify.annotations.NullMarked;
