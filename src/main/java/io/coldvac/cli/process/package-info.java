/** The command's own process: its locale, its compiler, and how a signal ends it. */
@NullMarked
package io.coldvac.cli.process;

import org.jspecify.annotations.NullMarked;
