/**
 * Files and system calls, with no knowledge of what the files hold. Work on a cluster's pages goes through {@link
 * io.coldvac.engine.io.Storage}, so that tests can put delays, faults and crashes behind it.
 */
@NullMarked
package io.coldvac.engine.io;

import org.jspecify.annotations.NullMarked;
