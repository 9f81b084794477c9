/**
 * Holds a cluster while one piece of work writes to it: lock, admit, check room, fence, run, and then commit or
 * recover. It chooses the logs and tells the cluster's followers. It does not know what the work is.
 */
@NullMarked
package io.coldvac.engine.custody;

import org.jspecify.annotations.NullMarked;
