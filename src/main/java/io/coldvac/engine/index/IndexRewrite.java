package io.coldvac.engine.index;

import io.coldvac.engine.page.NewFork;

/** Writes an index anew, on the caller's thread, for a table whose rows a shrink moves. It compares no key. */
@FunctionalInterface
public interface IndexRewrite {
    /**
     * Puts every page of the new index in {@code target}, which the caller finishes. With {@link NewFork#discarding} this
     * is the sizing pass: it finds the same damage and gives the same figures. Damage is a {@code ColdvacException}.
     */
    RewriteStats run(RewriteSource source, NewFork target);
}
