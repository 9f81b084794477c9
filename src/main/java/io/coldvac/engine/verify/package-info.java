/**
 * The read-only jobs: verify looks for damage, and inspect measures what a vacuum would find.
 *
 * <p>Both read a stopped cluster on the vacuum's own parallel scan, under a shared lock and without a fence, and check
 * at the end that no server has run meanwhile. Verify judges the vacuum's work, so it reads tuples by rules of its own
 * rather than by the code that prunes them. It reports only what PostgreSQL itself never leaves behind.
 */
@NullMarked
package io.coldvac.engine.verify;

import org.jspecify.annotations.NullMarked;
