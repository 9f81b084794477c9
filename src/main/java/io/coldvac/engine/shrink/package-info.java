/**
 * Shrinks a table in place. Live rows slide towards the start of the heap in their present order, so the map from old to
 * new TIDs is monotonic, and every index stays in order when the map is applied to it.
 *
 * <p>{@link io.coldvac.engine.shrink.Planner} changes none of its files. It finds all damage and all sizes, because after it there is
 * no way back: {@link io.coldvac.engine.shrink.Shrinker} makes the intent durable, and from then on the job and recovery
 * run the same code towards the end.
 *
 * <p>This is the one package that writes relation files past the logs. Recovery replays those first, so no batch of the
 * same job may ever name a file of a table that is shrunk.
 */
@NullMarked
package io.coldvac.engine.shrink;

import org.jspecify.annotations.NullMarked;
