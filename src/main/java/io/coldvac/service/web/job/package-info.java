/** The routes of jobs: submitting, watching, steering, and the progress view in the actuator. */
@NullMarked
package io.coldvac.service.web.job;

import org.jspecify.annotations.NullMarked;
