/**
 * Hash indexes.
 *
 * <p>The scan removes dead entries from bucket and overflow pages, and notes each page's successor and how many entries
 * it keeps. From that the structural pass knows, without reading, which buckets can do with fewer pages. It frees their
 * empty overflow pages, then moves entries from the end of the chain to its front. It also removes the copies that a
 * finished split left in the old bucket. A split that is not finished is left to the server, which ends it on the next
 * insert.
 *
 * <p>An overflow page that is empty or ends its chain is most likely freed, so the scan leaves it unwritten.
 */
@NullMarked
package io.coldvac.engine.index.hash;

import org.jspecify.annotations.NullMarked;
