/**
 * BRIN indexes, which need no vacuum: they hold summaries of block ranges, not TIDs. A summary stays true when rows go,
 * and a range without one is always scanned. Summarising new ranges takes the operator class, and is left to the server.
 */
@NullMarked
package io.coldvac.engine.index.brin;

import org.jspecify.annotations.NullMarked;
