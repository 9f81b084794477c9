/**
 * The intent of a shrink, and the steps from there to the end, each of which can be repeated.
 *
 * <p>This is the one package that writes relation files past the logs. Recovery replays those first, so no batch of the
 * same job may name a file of a table before its shrink is whole.
 */
@NullMarked
package io.coldvac.engine.shrink.rewrite;

import org.jspecify.annotations.NullMarked;
