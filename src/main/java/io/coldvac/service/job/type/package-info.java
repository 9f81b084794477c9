/**
 * The kinds of job that {@code POST /api/v1/jobs} offers, each a thin layer over its engine. They know neither the
 * queue nor the job store.
 */
@NullMarked
package io.coldvac.service.job.type;

import org.jspecify.annotations.NullMarked;
