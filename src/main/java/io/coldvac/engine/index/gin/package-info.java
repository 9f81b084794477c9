/**
 * GIN indexes.
 *
 * <p>The scan encodes anew each posting list that has a dead TID, on entry leaves and on the leaves of posting trees.
 * An entry stays when its list is empty, as it does under the server. Empty posting-tree leaves are then deleted, but
 * for each parent's first and last child.
 *
 * <p>The server merges the pending list into the tree before it vacuums, which takes the operator class. Here the list
 * is filtered where it is. That is not page-local: a row can span pages, and no empty page may stay linked.
 *
 * <p>The uncompressed lists of releases before 9.4 are filtered in their own format.
 */
@NullMarked
package io.coldvac.engine.index.gin;

import org.jspecify.annotations.NullMarked;
