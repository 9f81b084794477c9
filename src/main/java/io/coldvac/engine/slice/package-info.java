/**
 * Some tables of a cluster, taken away to be vacuumed and then put back. Only applying a slice writes to its origin.
 *
 * <p>A slice has the layout of a data directory, so the engine works on it as on any other. It has no WAL, which keeps
 * PostgreSQL from ever starting on it.
 *
 * <p>Copying changed pages back would leave the origin unsound until the last one, and a crash, a promotion or a
 * recovery target can fall before that. So a slice keeps its jobs' batches in a {@link io.coldvac.engine.log.SliceLog},
 * and {@link io.coldvac.engine.slice.SliceApply} commits those, in their order, as a job on the origin would have. The
 * catalogs are not copied back: the origin's own rows are updated with the slice's figures.
 */
@NullMarked
package io.coldvac.engine.slice;

import org.jspecify.annotations.NullMarked;
