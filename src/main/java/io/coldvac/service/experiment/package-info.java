/**
 * Runs a grid of options over one table, each run on a fresh copy of the same bytes. It never writes to the image
 * itself.
 *
 * <p>The baselines that a grid can choose live here and not in the engine. They come in through the engine's own seams,
 * {@link io.coldvac.engine.io.Storage} and {@link io.coldvac.engine.tid.DeadTidStore}, so its hot path has no switch
 * for them.
 */
@NullMarked
package io.coldvac.service.experiment;

import org.jspecify.annotations.NullMarked;
