/**
 * Compacts a page and moves its items, and notes the moves so that a log can describe them. It works on one page in
 * memory, and does no I/O.
 */
@NullMarked
package io.coldvac.engine.edit;

import org.jspecify.annotations.NullMarked;
