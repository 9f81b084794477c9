/**
 * Shrinks tables in place. {@link io.coldvac.engine.shrink.Planner} finds all damage and all sizes, and changes none of a
 * table's files, because after it there is no way back: {@link io.coldvac.engine.shrink.Shrinker} claims the room and
 * makes the intent durable, and from then on the job and recovery run the same code towards the end.
 */
@NullMarked
package io.coldvac.engine.shrink;

import org.jspecify.annotations.NullMarked;
