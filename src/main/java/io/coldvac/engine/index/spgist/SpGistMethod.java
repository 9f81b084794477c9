package io.coldvac.engine.index.spgist;

import io.coldvac.engine.index.IndexContext;
import io.coldvac.engine.index.IndexMethod;
import io.coldvac.engine.index.IndexReader;
import io.coldvac.engine.index.IndexVacuum;

/** The SP-GiST access method. */
public final class SpGistMethod implements IndexMethod {
    @Override
    public IndexVacuum vacuum(IndexContext context) {
        return new SpGistVacuum(context);
    }

    @Override
    public IndexReader reader(IndexContext context) {
        return new SpGistReader(context);
    }
}
