/**
 * What a shrink comes to. Live rows slide towards the start of the heap in their present order, so the map from old to
 * new TIDs is monotonic, and every index stays in order when the map is applied to it.
 */
@NullMarked
package io.coldvac.engine.shrink.plan;

import org.jspecify.annotations.NullMarked;
