/**
 * A relation's files: where they are, their segments, and which of them await a sync. It moves raw blocks, and knows
 * neither the catalogs nor what is on a page.
 */
@NullMarked
package io.coldvac.engine.relation;

import org.jspecify.annotations.NullMarked;
