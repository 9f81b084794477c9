/**
 * The way in for jobs: submitting, finding, retuning, cancelling and waiting. It works on the job store and tells the
 * queue through an interface, so each call works on any replica. It runs no job.
 */
@NullMarked
package io.coldvac.service.job.intake;

import org.jspecify.annotations.NullMarked;
