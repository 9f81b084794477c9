/**
 * Where the parts of a cluster or a slice really are. It reads links and small files, and writes to no cluster.
 *
 * <p>In a copied data directory the links still point at the original, so every path is checked here before it is
 * handed out.
 */
@NullMarked
package io.coldvac.engine.layout;

import org.jspecify.annotations.NullMarked;
