/**
 * Takes encoded batches in order through their log and into place, or only counts them in a dry run.
 *
 * <p>A batch is durable in its log before any of its pages is written, and the log is replayed in order after a crash.
 * This package writes relations' files, and knows nothing of what their pages hold.
 */
@NullMarked
package io.coldvac.engine.commit;

import org.jspecify.annotations.NullMarked;
