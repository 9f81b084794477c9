package io.coldvac.index.gin;

import io.coldvac.index.IndexContext;
import io.coldvac.index.IndexMethod;
import io.coldvac.index.IndexReader;
import io.coldvac.index.IndexVacuum;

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
