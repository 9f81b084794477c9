package io.coldvac.engine.vacuum;

import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.page.Fork;
import io.coldvac.engine.page.PageStore;
import io.coldvac.engine.relation.RelationFile;
import java.util.ArrayList;
import java.util.List;

/** The forks of one table and its indexes, closed together. */
final class OpenForks implements AutoCloseable {
    private final PageStore store;
    private final List<Fork> forks = new ArrayList<>();

    OpenForks(PageStore store) {
        this.store = store;
    }

    Fork open(RelationFile relation, ForkType type) {
        Fork fork = store.open(relation, type);
        forks.add(fork);
        return fork;
    }

    @Override
    public void close() {
        forks.forEach(Fork::close);
    }
}
