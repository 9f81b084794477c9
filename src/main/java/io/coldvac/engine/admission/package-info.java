/**
 * Decides whether a directory may be touched: it must be a cleanly stopped primary, with no transaction left open and
 * all its files from one moment. It reads the cluster and writes nothing.
 *
 * <p>Everything that runs afterwards relies on this verdict. A refusal says what the directory is instead, and how to
 * make it usable.
 */
@NullMarked
package io.coldvac.engine.admission;

import org.jspecify.annotations.NullMarked;
