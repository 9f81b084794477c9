/**
 * SP-GiST indexes. All the work is page-local, and there is no structural pass.
 *
 * <p>Leaf tuples form chains within a page, and a node on another page names a chain by the offset number of its head.
 * So no item is renumbered: a removed tuple leaves a placeholder, the first survivor takes over the head's number, and
 * a chain without survivors keeps a dead tuple as its head. Old redirects become placeholders, and placeholders at the
 * end of a page go. A root that is a leaf has no chains, and its tuples are simply deleted.
 */
@NullMarked
package io.coldvac.engine.index.spgist;

import org.jspecify.annotations.NullMarked;
