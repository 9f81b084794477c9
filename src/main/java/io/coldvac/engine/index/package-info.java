/**
 * What the engine needs from an index access method; each method has a package below this one. No key is ever compared,
 * so collations do not matter, and operator classes only for the distances of HNSW. A method reaches pages through {@code engine.page}, and knows
 * neither the heap nor another method.
 */
@NullMarked
package io.coldvac.engine.index;

import org.jspecify.annotations.NullMarked;
