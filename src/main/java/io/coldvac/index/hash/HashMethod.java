package io.coldvac.index.hash;

import io.coldvac.index.IndexContext;
import io.coldvac.index.IndexMethod;
import io.coldvac.index.IndexReader;
import io.coldvac.index.IndexVacuum;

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
