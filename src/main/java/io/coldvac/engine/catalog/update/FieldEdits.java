package io.coldvac.engine.catalog.update;

import io.coldvac.engine.catalog.row.CatalogRow;
import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.page.EditPass;
import io.coldvac.engine.page.Fork;
import io.coldvac.engine.page.PageStore;
import io.coldvac.engine.relation.RelationFile;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Changes to fixed-width columns of one catalog, gathered during a scan and then written in place, as VACUUM writes
 * them: a new row version would need a transaction and index entries.
 */
final class FieldEdits {
    private final RelationFile catalog;
    private final SortedMap<Integer, List<Edit>> byBlock = new TreeMap<>();

    /** Where a row lies. It stays true as long as nothing prunes the page. */
    record Place(int block, int start) {
        static Place of(CatalogRow row) {
            return new Place(row.block(), row.start());
        }
    }

    private record Edit(int at, int value) {}

    FieldEdits(RelationFile catalog) {
        this.catalog = new RelationFile(
                catalog.locator(),
                catalog.path(),
                catalog.name(),
                catalog.logged(),
                catalog.table().forChangesInPlace());
    }

    void set(CatalogRow row, int field, int value) {
        if (row.i32(field) != value) {
            set(Place.of(row), field, value);
        }
    }

    void set(Place row, int field, int value) {
        byBlock.computeIfAbsent(row.block(), _ -> new ArrayList<>()).add(new Edit(row.start() + field, value));
    }

    void write(PageStore store) {
        if (byBlock.isEmpty()) {
            return;
        }
        try (Fork fork = store.open(catalog, ForkType.MAIN)) {
            EditPass.run(
                    store,
                    fork,
                    editor -> byBlock.forEach((block, edits) -> {
                        editor.begin(1);
                        Page page = editor.edit(block);
                        edits.forEach(edit -> page.putI32(edit.at(), edit.value()));
                    }));
        }
        store.endTable(catalog);
    }
}
