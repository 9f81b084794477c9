package io.coldvac.index.bloom;

import io.coldvac.index.IndexContext;
import io.coldvac.index.IndexMethod;
import io.coldvac.index.IndexReader;
import io.coldvac.index.IndexVacuum;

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
