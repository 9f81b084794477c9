/** Gets the code compiled before the first job needs it. */
@NullMarked
package io.coldvac.service.job.warmup;

import org.jspecify.annotations.NullMarked;
