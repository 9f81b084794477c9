/**
 * The indexes of the bloom extension: unordered pages of tuples of one size. All the work is page-local. Since the
 * order does not matter, a dead tuple's place is taken by one from the page's end, and the others do not move.
 */
@NullMarked
package io.coldvac.engine.index.bloom;

import org.jspecify.annotations.NullMarked;
