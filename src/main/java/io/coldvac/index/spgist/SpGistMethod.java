package io.coldvac.index.spgist;

import io.coldvac.index.IndexContext;
import io.coldvac.index.IndexMethod;
import io.coldvac.index.IndexReader;
import io.coldvac.index.IndexVacuum;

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
