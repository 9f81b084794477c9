package io.coldvac.engine.index.support;

import io.coldvac.engine.index.IndexVacuum;

/** The vacuum of an index whose {@link VacuumVisitor visitors} count its entries. */
public abstract class CountingVacuum implements IndexVacuum {
    protected final TupleCounts tuples = new TupleCounts();

    @Override
    public void beginRound() {
        tuples.beginRound();
    }

    @Override
    public final long tuplesRemoved() {
        return tuples.removed();
    }
}
