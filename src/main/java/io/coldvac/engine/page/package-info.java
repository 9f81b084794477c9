/**
 * Pages on their way from the files and back. All changes to relations pass through here. It knows no access method and
 * no catalog.
 *
 * <p>Pages change in place, in batches. A batch is made durable in a sequential log (the journal or the WAL) before any
 * of its pages is written, and the log is replayed in order after a crash. So the order in which batches are committed
 * is the order in which they become durable, and callers need no sync between the steps of a vacuum.
 *
 * <p>There is no buffer pool in PostgreSQL's sense: a run of pages is read, changed, logged and written from one
 * buffer, which is then reused.
 */
@NullMarked
package io.coldvac.engine.page;

import org.jspecify.annotations.NullMarked;
