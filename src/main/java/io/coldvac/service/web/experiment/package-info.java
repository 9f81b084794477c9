/** The routes of experiments. An experiment is a job, so the job routes cancel it and follow it. */
@NullMarked
package io.coldvac.service.web.experiment;

import org.jspecify.annotations.NullMarked;
