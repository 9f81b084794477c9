package io.coldvac.engine.index.bloom;

import io.coldvac.engine.index.IndexContext;
import io.coldvac.engine.index.IndexMethod;
import io.coldvac.engine.index.IndexReader;
import io.coldvac.engine.index.IndexVacuum;

/** The access method of the bloom extension. */
public final class BloomMethod implements IndexMethod {
    @Override
    public IndexVacuum vacuum(IndexContext context) {
        return new BloomVacuum(context);
    }

    @Override
    public IndexReader reader(IndexContext context) {
        return new BloomReader(context);
    }
}
