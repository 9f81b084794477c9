package io.coldvac.index.btree;

import io.coldvac.index.IndexContext;
import io.coldvac.index.IndexMethod;
import io.coldvac.index.IndexReader;
import io.coldvac.index.IndexVacuum;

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
