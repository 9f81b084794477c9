/**
 * Keeps others out of a data directory: other coldvac jobs by a lock, and PostgreSQL by a fence that outlasts a crash.
 * It writes the control file, postmaster.pid and the work directory, and never a relation.
 */
@NullMarked
package io.coldvac.engine.fence;

import org.jspecify.annotations.NullMarked;
