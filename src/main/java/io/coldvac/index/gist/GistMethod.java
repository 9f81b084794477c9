package io.coldvac.index.gist;

import io.coldvac.index.IndexContext;
import io.coldvac.index.IndexMethod;
import io.coldvac.index.IndexReader;
import io.coldvac.index.IndexVacuum;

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
