package io.coldvac.engine.index.hash;

import io.coldvac.engine.index.IndexContext;
import io.coldvac.engine.index.IndexMethod;
import io.coldvac.engine.index.IndexReader;
import io.coldvac.engine.index.IndexVacuum;

/** The hash access method. */
public final class HashMethod implements IndexMethod {
    @Override
    public IndexVacuum vacuum(IndexContext context) {
        return new HashVacuum(context);
    }

    @Override
    public IndexReader reader(IndexContext context) {
        return new HashReader(context);
    }
}
