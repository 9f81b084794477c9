package io.coldvac.engine.index.brin;

import io.coldvac.engine.index.IndexContext;
import io.coldvac.engine.index.IndexMethod;
import io.coldvac.engine.index.IndexReader;
import io.coldvac.engine.index.IndexVacuum;

/** The BRIN access method. */
public final class BrinMethod implements IndexMethod {
    @Override
    public boolean holdsTids() {
        return false;
    }

    @Override
    public IndexVacuum vacuum(IndexContext context) {
        throw new IllegalStateException("an index without TIDs is not vacuumed");
    }

    @Override
    public IndexReader reader(IndexContext context) {
        return new BrinReader(context);
    }
}
