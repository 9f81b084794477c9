package io.coldvac.engine.index.btree;

import io.coldvac.engine.index.IndexContext;
import io.coldvac.engine.index.IndexMethod;
import io.coldvac.engine.index.IndexReader;
import io.coldvac.engine.index.IndexVacuum;

/** The B-tree access method. */
public final class BtreeMethod implements IndexMethod {
    @Override
    public IndexVacuum vacuum(IndexContext context) {
        return new BtreeVacuum(context);
    }

    @Override
    public IndexReader reader(IndexContext context) {
        return new BtreeReader(context);
    }
}
