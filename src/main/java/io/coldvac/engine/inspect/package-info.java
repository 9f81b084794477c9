/**
 * Measures what a vacuum would find and what a rewrite would give back, and writes nothing.
 */
@NullMarked
package io.coldvac.engine.inspect;

import org.jspecify.annotations.NullMarked;
