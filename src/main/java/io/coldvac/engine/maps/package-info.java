/**
 * The visibility map and the free space map, read into memory and rebuilt from it. It touches those two forks only,
 * through {@code engine.page}.
 */
@NullMarked
package io.coldvac.engine.maps;

import org.jspecify.annotations.NullMarked;
