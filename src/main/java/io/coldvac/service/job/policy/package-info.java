/**
 * Autovacuum for images: when to look at an image, and which of its tables to vacuum.
 *
 * <p>The server's autovacuum reads counters that the running server keeps. A copy of a cluster seldom has them, so dead
 * tuples are counted in a sample of each table's pages instead. For the same reason there is no insert threshold.
 *
 * <p>A policy's row says when it is next due. Every replica looks for due rows, and submits the job under an
 * idempotency key made from the row, so the job exists once however many replicas see the row or die over it. The
 * tables are chosen when the job runs, not when it is queued.
 */
@NullMarked
package io.coldvac.service.job.policy;

import org.jspecify.annotations.NullMarked;
