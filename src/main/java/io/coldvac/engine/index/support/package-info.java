/**
 * The parts that the access methods share.
 *
 * <p>Every method works in two steps. The scan is parallel: it changes only what is sound page by page, and notes in
 * arrays indexed by block what the second step needs. Each slot has one writer, and the end of the scan publishes them
 * all. The structural pass is serial and goes by those notes in block order, so the result does not depend on which
 * worker saw which page.
 */
@NullMarked
package io.coldvac.engine.index.support;

import org.jspecify.annotations.NullMarked;
