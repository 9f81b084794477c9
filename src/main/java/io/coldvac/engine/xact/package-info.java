/**
 * How each transaction ended, and which old row versions somebody may still need. It reads pg_xact, pg_multixact and
 * the replication slots, and writes nothing.
 *
 * <p>Admission has ruled out every open transaction: whatever did not commit never will, so pg_subtrans and snapshots
 * play no part. Nothing absent is taken for empty, because a missing status file would turn committed rows into aborted
 * ones.
 */
@NullMarked
package io.coldvac.engine.xact;

import org.jspecify.annotations.NullMarked;
