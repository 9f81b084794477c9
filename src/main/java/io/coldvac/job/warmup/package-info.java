/** Gets the code compiled before the first job needs it. */
@NullMarked
package io.coldvac.job.warmup;

import org.jspecify.annotations.NullMarked;
