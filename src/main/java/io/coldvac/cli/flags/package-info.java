/** The flags that several commands share, and what they stand for. */
@NullMarked
package io.coldvac.cli.flags;

import org.jspecify.annotations.NullMarked;
