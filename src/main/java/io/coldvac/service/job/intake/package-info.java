@NullMarked
package io.coldvac.service.job.intake;

import org.jspecify.annotations.NullMarked;
