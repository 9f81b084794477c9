/**
 * Views over PostgreSQL's bytes. Nothing here does I/O, and nothing read from a page is trusted: a view cannot reach
 * outside its own 8 kB, and a bad value becomes a {@link io.coldvac.engine.format.CorruptPageException}.
 */
@NullMarked
package io.coldvac.engine.format;

import org.jspecify.annotations.NullMarked;
