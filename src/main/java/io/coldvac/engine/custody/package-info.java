/**
 * Holds a cluster while work is done on it. {@link io.coldvac.engine.custody.Custody} takes the lock, and takes each
 * {@link io.coldvac.engine.custody.Work} that writes through the same steps: admit, check room, fence, run, and then
 * commit or recover. It chooses the logs and tells the cluster's followers. It does not know what the work is.
 */
@NullMarked
package io.coldvac.engine.custody;

import org.jspecify.annotations.NullMarked;
