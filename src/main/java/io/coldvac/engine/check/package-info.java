/**
 * What the read-only jobs, verify and inspect, share.
 *
 * <p>Both read a stopped cluster on the vacuum's own parallel scan, under a shared lock and without a fence, and check
 * at the end that no server has run meanwhile.
 */
@NullMarked
package io.coldvac.engine.check;

import org.jspecify.annotations.NullMarked;
