/**
 * B-tree indexes of versions 2 to 4.
 *
 * <p>The scan removes dead TIDs from live leaves, filters posting lists, and notes every downlink. A leaf on which
 * nothing survives is not written yet: it is most likely deleted next, and so is written once.
 *
 * <p>The server deletes a page in two steps with a half-dead state between them, because it cannot lock parent and
 * siblings at once. Here both steps are one atomic change, for a whole run of neighbours. The rules are the server's.
 * A page's keys can pass only to a right sibling under the same parent, so a last child stays unless it is the only
 * child and its parent goes too. The root, the rightmost pages and both halves of an incomplete split stay. Deletions
 * that a crash left half done are finished first.
 */
@NullMarked
package io.coldvac.engine.index.btree;

import org.jspecify.annotations.NullMarked;
