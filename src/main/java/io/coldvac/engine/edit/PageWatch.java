package io.coldvac.engine.edit;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.kernel.ItemMoves;

/** What is kept while a page is changed, so that the change can be described: the old page, and the items moved. */
public final class PageWatch {
    /** The old page, with the moves of {@link #fills} made in it. */
    public final long[] base = new long[Page.WORDS];

    /** Moves from between {@link #fillSourceStart} and {@link #fillSourceEnd} to places outside that stretch. */
    public final ItemMoves fills = new ItemMoves();

    public int fillSourceStart;
    public int fillSourceEnd;

    /** Other moves. Their sources may have been changed before or overwritten since. */
    public final ItemMoves moves = new ItemMoves();
}
