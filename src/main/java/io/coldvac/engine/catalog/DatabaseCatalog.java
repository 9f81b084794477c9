package io.coldvac.engine.catalog;

import io.coldvac.engine.catalog.row.CatalogRow;
import io.coldvac.engine.catalog.row.CatalogScan;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.format.CorruptPageException;
import io.coldvac.engine.format.Feature;
import io.coldvac.engine.format.PgVersion;
import io.coldvac.engine.format.RelFileLocator;
import io.coldvac.engine.name.NameEncoding;
import io.coldvac.engine.name.SqlName;
import io.coldvac.engine.relation.RelationFile;
import io.coldvac.engine.relation.TableRef;
import io.coldvac.engine.settings.SettingValues;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One database's relations, read once and checked against each other. */
public final class DatabaseCatalog {
    private static final int NAMESPACE_NAME = 4;

    private final CatalogFiles files;
    private final Database database;
    private final NameEncoding encoding;
    private final RelationFile pgClass;
    private final Map<Integer, ClassRow> classes;
    private final Map<Integer, String> schemas;
    private final Map<Integer, AccessMethod> methods;
    private final Map<Integer, IndexRow> indexRows;
    private final Map<Integer, String> distances;
    private final Map<Integer, List<ClassRow>> indexesByTable = new HashMap<>();
    private final Map<Integer, ClassRow> ownerByToast = new HashMap<>();
    private final List<ClassRow> relations;
    private @Nullable Map<Integer, List<ClassRow>> childrenByParent;

    /** {@code takesInserts} is indislive and indisready together. */
    private record IndexRow(int block, int table, int keyColumns, boolean valid, boolean takesInserts) {
        static IndexRow parse(CatalogRow row, PgVersion version) {
            int valid = version.has(Feature.NULLS_NOT_DISTINCT) ? 18 : 17;
            return new IndexRow(
                    row.block(),
                    row.i32(4),
                    row.i32(8) >>> Short.SIZE,
                    row.bool(valid),
                    row.bool(valid + 2) && row.bool(valid + 3));
        }
    }

    DatabaseCatalog(CatalogFiles files, CatalogScan scan, Database database) {
        this.files = files;
        this.database = database;
        NameEncoding names = NameEncoding.of(database.encoding());
        ClassLayout layout = ClassLayout.of(files.version());
        encoding = names;
        pgClass = files.pgClass(database);
        classes = scan.byOid(pgClass, row -> ClassRow.parse(row, layout, names));
        relations = classes.values().stream().sorted(ClassRow.BY_OID).toList();
        schemas = scan.byOid(catalog(CatalogFiles.PG_NAMESPACE), row -> row.name(NAMESPACE_NAME, names));
        methods = AccessMethod.readAll(scan, catalog(CatalogFiles.PG_AM), catalog(CatalogFiles.PG_PROC), names);
        indexRows = scan.byOid(catalog(CatalogFiles.PG_INDEX), row -> IndexRow.parse(row, files.version()));
        checkIndexRows();
        distances = SupportFunctions.read(scan, this, files, indexesWithDistance());
        Set<RelFileLocator> claimed = new HashSet<>();
        for (ClassRow row : relations) {
            link(row);
            // Two relations on one file would be vacuumed against each other's indexes.
            if ((row.holdsRows() || row.kind() == 'i' || row.kind() == 'S')
                    && !row.isTemporary()
                    && !claimed.add(locator(row))) {
                throw corrupt(row, "has the same file as another relation");
            }
        }
    }

    private Set<Integer> indexesWithDistance() {
        return relations.stream()
                .filter(row -> row.kind() == 'i' && methods.containsKey(row.accessMethod()))
                .filter(row -> method(row).needsDistance())
                .map(ClassRow::oid)
                .collect(Collectors.toSet());
    }

    private void checkIndexRows() {
        indexRows.forEach((oid, row) -> {
            ClassRow index = classes.get(oid);
            ClassRow table = classes.get(row.table());
            if (index == null || !index.isIndex() || table == null || !(table.holdsRows() || table.kind() == 'p')) {
                throw files.corrupt(
                        catalog(CatalogFiles.PG_INDEX),
                        row.block(),
                        "index " + Integer.toUnsignedString(oid) + " or its table has no fitting row in pg_class");
            }
        });
    }

    private void link(ClassRow row) {
        if (row.shared() != (row.tablespace() == RelFileLocator.GLOBAL_TABLESPACE)) {
            throw corrupt(row, "is in the wrong tablespace for a shared or an unshared relation");
        }
        if (row.isIndex()) {
            IndexRow index = indexRows.get(row.oid());
            if (index == null) {
                throw corrupt(row, "has no row in pg_index, so its table is unknown");
            }
            if (row.kind() == 'i' && index.takesInserts()) {
                indexesByTable
                        .computeIfAbsent(index.table(), _ -> new ArrayList<>())
                        .add(row);
            }
        } else if (row.holdsRows() && row.toastOid() != 0) {
            ClassRow toast = classes.get(row.toastOid());
            if (toast == null || toast.kind() != 't' || row.kind() == 't') {
                throw corrupt(row, "names a TOAST table that it cannot have");
            }
            ownerByToast.put(row.toastOid(), row);
        }
    }

    Database database() {
        return database;
    }

    NameEncoding encoding() {
        return encoding;
    }

    /** Every row of pg_class, in OID order. */
    List<ClassRow> relations() {
        return relations;
    }

    Optional<ClassRow> toastOf(ClassRow table) {
        return Optional.ofNullable(table.holdsRows() ? classes.get(table.toastOid()) : null);
    }

    Optional<ClassRow> tableOf(ClassRow index) {
        return Optional.ofNullable(indexRows.get(index.oid())).map(row -> classes.get(row.table()));
    }

    boolean isOwnedToast(ClassRow row) {
        return ownerByToast.containsKey(row.oid());
    }

    /** Partitions or inheritance children, one level down. pg_inherits is read on the first call. */
    synchronized List<ClassRow> children(ClassRow parent) {
        if (childrenByParent == null) {
            childrenByParent = files.read(this::readChildren);
        }
        return childrenByParent.getOrDefault(parent.oid(), List.of());
    }

    private Map<Integer, List<ClassRow>> readChildren(CatalogScan scan) {
        Map<Integer, List<ClassRow>> children = new HashMap<>();
        scan.forEachRow(catalog(CatalogFiles.PG_INHERITS), row -> {
            ClassRow child = classes.get(row.i32(0));
            if (child == null) {
                throw new CorruptPageException("child " + Integer.toUnsignedString(row.i32(0)) + " is not in pg_class");
            }
            children.computeIfAbsent(row.i32(4), _ -> new ArrayList<>()).add(child);
        });
        children.values().forEach(list -> list.sort(ClassRow.BY_OID));
        return children;
    }

    /** A relation can outlive its schema after a race in older servers. Its rows still need freezing. */
    String schema(ClassRow row) {
        String name = schemas.get(row.namespace());
        return name != null ? name : Integer.toUnsignedString(row.namespace());
    }

    String qualifiedName(ClassRow row) {
        return SqlName.qualify(schema(row), row.name());
    }

    AccessMethod method(ClassRow row) {
        AccessMethod method = methods.get(row.accessMethod());
        if (method == null) {
            throw corrupt(row, "has an access method that is not in pg_am");
        }
        return method;
    }

    /** For a row of a heap relation that is not temporary. */
    Table table(ClassRow row) {
        ClassRow owner = ownerByToast.get(row.oid());
        List<Index> indexes = new ArrayList<>();
        for (ClassRow index : indexesByTable.getOrDefault(row.oid(), List.of())) {
            indexes.add(index(index, row));
        }
        return new Table(
                database,
                row.oid(),
                schema(row),
                row.name(),
                row.kind(),
                row.shared(),
                file(row, qualifiedName(row), row),
                row.frozenXid(),
                row.minMultiXact(),
                row.pages(),
                row.tuples(),
                row.allVisible(),
                row.allFrozen(),
                row.options(),
                row.toastOid(),
                owner == null ? 0 : owner.oid(),
                indexes);
    }

    private Index index(ClassRow row, ClassRow table) {
        AccessMethod method = method(row);
        IndexRow indexRow = Objects.requireNonNull(indexRows.get(row.oid()));
        return new Index(
                row.oid(),
                schema(row),
                row.name(),
                method.name(),
                method.needsDistance()
                        ? method.handler() + " " + distances.getOrDefault(row.oid(), "unknown")
                        : method.handler(),
                indexRow.valid(),
                indexRow.keyColumns(),
                file(row, qualifiedName(row), table),
                row.pages(),
                row.tuples(),
                row.options());
    }

    /** One of the system catalogs. */
    public RelationFile catalog(int oid) {
        ClassRow row = classes.get(oid);
        if (row == null) {
            throw files.corrupt(pgClass, 0, "the row of system catalog " + oid + " is on no block of the file");
        }
        return file(row, SqlName.qualify("pg_catalog", row.name()), row);
    }

    private RelationFile file(ClassRow row, String name, ClassRow heap) {
        RelFileLocator locator = locator(row);
        TableRef table = new TableRef(locator.database(), heap.oid(), Table.isSystemCatalog(heap.oid()));
        boolean userCatalog = SettingValues.bool(heap.options().getOrDefault("user_catalog_table", ""))
                .orElse(false);
        return files.file(locator, name, row.persistence() == 'p', userCatalog ? table.asUserCatalog() : table);
    }

    private RelFileLocator locator(ClassRow row) {
        return files.locator(database, row).orElseThrow(() -> corrupt(row, "has no file number"));
    }

    private ColdvacException corrupt(ClassRow row, String what) {
        return files.corrupt(
                pgClass,
                row.block(),
                "relation " + SqlName.quote(row.name()) + " (OID " + Integer.toUnsignedString(row.oid()) + ") " + what);
    }
}
