/**
 * pgvector's HNSW: a graph in layers, whose elements each hold a value, up to ten heap TIDs and a list of links for
 * each layer. An element is <i>live</i> while it has a TID, <i>dead</i> once it has none, and <i>deleted</i> when its
 * space may be reused.
 *
 * <p>The server repairs each element that links to a dead one by a search of the whole graph, and then rewrites each new
 * neighbour's list. Here most take their new links from the dead neighbours' lists, and links back are added in bulk. The
 * steps come in the server's order, so the index is sound after any of their batches:
 *
 * <ol>
 *   <li>The rounds take out the TIDs. Searches pass through dead elements, so heap slots may now be freed.
 *   <li>Once for all rounds and layer by layer, links to dead elements are replaced, and then links back are added.
 *       Last, layer 0 is made one piece.
 *   <li>A dead entry point is replaced. Now no search can reach a dead element.
 *   <li>Dead elements are deleted, each together with its lists, and inserts are sent to the first of them.
 * </ol>
 */
@NullMarked
package io.coldvac.engine.index.hnsw;

import org.jspecify.annotations.NullMarked;
