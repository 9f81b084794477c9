/**
 * Keeps the embedded job store alive on a full disk. H2 closes a database for good at its first failed write, so it is
 * never shown one: a reserve of space is given up first, and after that its writes wait in memory, in their order. The
 * file is thus always as a kill would have left it at some moment.
 */
@NullMarked
package io.coldvac.service.job.disk;

import org.jspecify.annotations.NullMarked;
