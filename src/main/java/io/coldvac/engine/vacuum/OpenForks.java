package io.coldvac.engine.vacuum;

import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.ControlFile;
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

    /** The files alone cannot show that a segment is missing after a full one, but relpages can. */
    Fork openHeap(Table table, ControlFile control) {
        Fork fork = open(table.file(), ForkType.MAIN);
        if (fork.blocks() > 0 && fork.blocks() % control.segmentBlocks() == 0 && table.pages() > fork.blocks()) {
            throw fork.damage(
                    ErrorCode.MISSING_FILE,
                    fork.blocks(),
                    "the table ends with a full segment, but pg_class counts " + table.pages()
                            + " pages, so the next segment is missing");
        }
        return fork;
    }

    /** Tells the log that the table is finished. Most TOAST tables have no change for that to follow. */
    void endTable(Table table) {
        for (Fork fork : forks) {
            if (fork.wasChanged()) {
                store.endTable(table.file());
                return;
            }
        }
    }

    @Override
    public void close() {
        forks.forEach(Fork::close);
    }
}
