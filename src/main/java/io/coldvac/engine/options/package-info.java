/**
 * A job's options, from any spelling to one. The HTTP API, the command line, policies and experiments all pass
 * through {@link io.coldvac.engine.options.OptionParser}, so they accept the same forms and give the same errors.
 *
 * <p>Parsing has two steps. Each value is first read into its canonical form, which is what jobs store and show, and
 * which reads back as itself. The engine's options are then built from the canonical forms alone.
 */
@NullMarked
package io.coldvac.engine.options;

import org.jspecify.annotations.NullMarked;
