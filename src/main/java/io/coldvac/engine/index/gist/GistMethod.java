package io.coldvac.engine.index.gist;

import io.coldvac.engine.index.IndexContext;
import io.coldvac.engine.index.IndexMethod;
import io.coldvac.engine.index.IndexReader;
import io.coldvac.engine.index.IndexVacuum;

/** The GiST access method. */
public final class GistMethod implements IndexMethod {
    @Override
    public IndexVacuum vacuum(IndexContext context) {
        return new GistVacuum(context);
    }

    @Override
    public IndexReader reader(IndexContext context) {
        return new GistReader(context);
    }
}
