/**
 * What a stopped cluster says about itself: whether it may be touched ({@link io.coldvac.engine.admission.Admission}), which
 * tables it has, how each transaction ended, and which old row versions somebody may still need.
 *
 * <p>A server answers these questions from shared memory and its caches. Here they are answered from the files, which
 * is simpler only because admission has ruled out every open transaction: whatever did not commit never will, so
 * pg_subtrans and snapshots play no part. Catalogs are read by sequential scan, one database at a time and only when
 * asked for, and never through their indexes.
 *
 * <p>Nothing absent is taken for empty. A missing status file would turn committed rows into aborted ones, and a
 * missing pg_index row would leave an index pointing at freed slots, so each gap is an error that names the file.
 */
@NullMarked
package io.coldvac.engine.catalog;

import org.jspecify.annotations.NullMarked;
