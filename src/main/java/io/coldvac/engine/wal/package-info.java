/**
 * PostgreSQL's write-ahead log, continued while the server is stopped. It writes pg_wal, and relation files only when
 * it replays its own records after a crash.
 *
 * <p>A job's records start where the shutdown checkpoint ends, on the same timeline, and end with a new shutdown
 * checkpoint. So the cluster's own server never replays them, while standbys, archives and incremental backups follow
 * them like any other WAL. Unlike the server's VACUUM, which logs each operation, we log each finished page as a
 * full-page image: one record type then serves every index method and version, and replay needs no readable page to
 * start from. That also lets the WAL stand in for the journal. The exception is a heap page that only gains hints,
 * which gets no image where the server would give it none.
 *
 * <p>Replay may stop after any record, at a promotion or a recovery target. Batches are logged in the order that keeps
 * the cluster sound, and a change of several pages is one record.
 *
 * <p>A job without WAL appends only a marker at which every follower stops, and the checkpoint.
 *
 * <p>A full-page image tells a standby nothing about its readers, so the records that do are logged beside it.
 */
@NullMarked
package io.coldvac.engine.wal;

import org.jspecify.annotations.NullMarked;
