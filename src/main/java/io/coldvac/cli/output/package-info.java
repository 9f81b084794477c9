/** What a command prints and returns: its result as text or JSON, its progress and its exit code. */
@NullMarked
package io.coldvac.cli.output;

import org.jspecify.annotations.NullMarked;
