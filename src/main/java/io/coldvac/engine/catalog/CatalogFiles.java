package io.coldvac.engine.catalog;

import io.coldvac.engine.catalog.row.CatalogScan;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.PgVersion;
import io.coldvac.engine.format.RelFileLocator;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ClusterLayout;
import io.coldvac.engine.layout.SliceManifest;
import io.coldvac.engine.page.PageStore;
import io.coldvac.engine.page.ScanOptions;
import io.coldvac.engine.relation.RelationFile;
import io.coldvac.engine.relation.TableRef;
import io.coldvac.engine.work.WorkControl;
import io.coldvac.engine.xact.TransactionStatus;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds and reads one cluster's catalogs. It holds no file open between calls. */
public final class CatalogFiles {
    static final int PG_PROC = 1255;
    static final int PG_CLASS = 1259;
    static final int PG_DATABASE = 1262;
    static final int PG_AM = 2601;
    public static final int PG_AMPROC = 2603;
    public static final int PG_INDEX = 2610;
    static final int PG_INHERITS = 2611;
    static final int PG_NAMESPACE = 2615;
    public static final int PG_OPCLASS = 2616;

    /** Block by block on the caller's thread: catalogs are small, and starting helpers would take longer. */
    private static final ScanOptions SERIAL = new ScanOptions(0, 0, 1, 0);

    private final Storage storage;
    private final ClusterLayout layout;
    private final ControlFile control;
    private final TransactionStatus transactions;
    private final @Nullable SliceManifest slice;
    private final Map<Integer, RelationMap> maps = new ConcurrentHashMap<>();

    CatalogFiles(
            Storage storage,
            ClusterLayout layout,
            ControlFile control,
            TransactionStatus transactions,
            @Nullable SliceManifest slice) {
        this.storage = storage;
        this.layout = layout;
        this.control = control;
        this.transactions = transactions;
        this.slice = slice;
    }

    public PgVersion version() {
        return control.version();
    }

    /** False for a catalog that a slice was cut without. One that it has lost since is an error when it is read. */
    boolean holds(RelationFile catalog) {
        String path = catalog.locator().relativePath(version());
        return slice == null
                || slice.files().stream().anyMatch(file -> file.path().equals(path));
    }

    public <T> T read(Function<CatalogScan, T> reader) {
        try (PageStore store = PageStore.readOnly(storage, control, SERIAL, new WorkControl())) {
            return reader.apply(scan(store));
        }
    }

    public CatalogScan scan(PageStore store) {
        return new CatalogScan(store, control, transactions);
    }

    public RelationFile pgDatabase() {
        RelFileLocator locator = new RelFileLocator(
                RelFileLocator.GLOBAL_TABLESPACE, 0, sharedMap().fileNumber(PG_DATABASE));
        return catalog(locator, "pg_catalog.pg_database", PG_DATABASE);
    }

    public RelationFile pgClass(Database database) {
        RelFileLocator locator = new RelFileLocator(
                database.tablespace(), database.oid(), localMap(database).fileNumber(PG_CLASS));
        return catalog(locator, "pg_catalog.pg_class", PG_CLASS);
    }

    /** Empty if the row has no file number and the relation map has none for it either. */
    Optional<RelFileLocator> locator(Database database, ClassRow row) {
        int number = row.fileNumber();
        if (number == 0) {
            RelationMap map = row.shared() ? sharedMap() : localMap(database);
            if (!map.has(row.oid())) {
                return Optional.empty();
            }
            number = map.fileNumber(row.oid());
        }
        int tablespace = row.tablespace() == 0 ? database.tablespace() : row.tablespace();
        return Optional.of(new RelFileLocator(tablespace, row.shared() ? 0 : database.oid(), number));
    }

    private RelationFile catalog(RelFileLocator locator, String name, int oid) {
        return file(locator, name, true, new TableRef(locator.database(), oid, true));
    }

    RelationFile file(RelFileLocator locator, String name, boolean logged, TableRef table) {
        return new RelationFile(locator, layout.path(locator), name, logged, table);
    }

    /** An error about a row that contradicts the others. {@code what} is a clause without a full stop. */
    public ColdvacException corrupt(RelationFile catalog, int block, String what) {
        int segment = block / control.segmentBlocks();
        String file = catalog.locator().relativePath(version()) + (segment == 0 ? "" : "." + segment);
        return ColdvacException.damage(ErrorCode.CORRUPT_CATALOG, catalog.name(), file, block, what);
    }

    private RelationMap sharedMap() {
        return map(RelFileLocator.GLOBAL_TABLESPACE, 0);
    }

    private RelationMap localMap(Database database) {
        return map(database.tablespace(), database.oid());
    }

    private RelationMap map(int tablespace, int database) {
        return maps.computeIfAbsent(database, _ -> new RelationMap(storage, layout, version(), tablespace, database));
    }
}
