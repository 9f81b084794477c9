/**
 * The benchmark: coldvac beside a real PostgreSQL, and coldvac against itself with one thing changed. It touches only
 * the clusters that it makes.
 *
 * <p>Each workload is built once, by PostgreSQL, in a cluster of its own. Every timed run gets a fresh, synced copy of
 * it, the contenders take turns, and the median counts. Crash safety is on for both sides.
 */
@NullMarked
package io.coldvac.bench;

import org.jspecify.annotations.NullMarked;
