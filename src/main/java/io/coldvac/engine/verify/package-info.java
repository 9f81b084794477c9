/**
 * Looks for damage, and writes nothing.
 *
 * <p>Verify judges the vacuum's work, so it reads tuples by rules of its own rather than by the code that prunes them.
 * It reports only what PostgreSQL itself never leaves behind.
 */
@NullMarked
package io.coldvac.engine.verify;

import org.jspecify.annotations.NullMarked;
