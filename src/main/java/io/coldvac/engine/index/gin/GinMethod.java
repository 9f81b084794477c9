package io.coldvac.engine.index.gin;

import io.coldvac.engine.index.IndexContext;
import io.coldvac.engine.index.IndexMethod;
import io.coldvac.engine.index.IndexReader;
import io.coldvac.engine.index.IndexVacuum;

/** The GIN access method. */
public final class GinMethod implements IndexMethod {
    @Override
    public IndexVacuum vacuum(IndexContext context) {
        return new GinVacuum(context);
    }

    @Override
    public IndexReader reader(IndexContext context) {
        return new GinReader(context);
    }
}
