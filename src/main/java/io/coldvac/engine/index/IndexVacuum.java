package io.coldvac.engine.index;

import io.coldvac.engine.page.PageVisitor;
import io.coldvac.engine.tid.DeadTids;
import java.util.function.Supplier;

/**
 * The vacuum of one index. Each round is {@link #beginRound}, a parallel scan of the whole fork with one
 * {@link #visitor} for each worker, and {@link #finishRound}. {@link #cleanup} follows the last round. All but the
 * visitors run on one thread at a time, and the index must be sound after every page and every atomic change.
 */
public interface IndexVacuum {
    /** Whether a round is worth running although the table has no dead item, say to recycle deleted pages. */
    boolean needsRoundWithoutDeadItems();

    void beginRound();

    /** Removes dead entries page by page. Called from any thread. */
    PageVisitor visitor(DeadTids dead);

    /**
     * The work that spans pages. Once it returns, no entry for a dead TID is left: heap slots are freed next.
     * {@code dead} gives a reader for one thread.
     */
    void finishRound(Supplier<DeadTids> dead);

    /** The entries removed so far. It holds between rounds. */
    long tuplesRemoved();

    /** Updates the metapage. Called only if a round ran. */
    IndexStats cleanup();
}
