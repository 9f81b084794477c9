package io.coldvac.engine.catalog;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.error.Remedies;
import io.coldvac.engine.error.Suggestions;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.Feature;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ClusterLayout;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.engine.layout.SliceManifest;
import io.coldvac.engine.name.NameEncoding;
import io.coldvac.engine.name.SqlName;
import io.coldvac.engine.relation.RelationFile;
import io.coldvac.engine.settings.Settings;
import io.coldvac.engine.settings.SingleUserAdvice;
import io.coldvac.engine.xact.Horizon;
import io.coldvac.engine.xact.ReplicationSlot;
import io.coldvac.engine.xact.TransactionStatus;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An admitted cluster. Each part is read when it is asked for, so a job must select its tables
 * before it writes to a catalog. Any thread may call it, and it holds no file open.
 */
public final class Cluster {
    private final Storage storage;
    private final ClusterLocation location;
    private final ControlFile control;
    private final ClusterLayout layout;
    private final @Nullable SliceManifest slice;
    private final TransactionStatus transactions;
    private final CatalogFiles files;

    /** Only the latest is kept, since a cluster may have thousands of databases. */
    private @Nullable DatabaseCatalog catalog;

    private @Nullable Settings settings;
    private @Nullable Horizon horizon;
    private @Nullable List<DatabaseRow> databaseRows;

    /** {@code absence} says why the database has nothing to read. */
    private record DatabaseRow(Database database, @Nullable String absence) {}

    private Cluster(Storage storage, ClusterLocation location, ControlFile control) {
        this.storage = storage;
        this.location = location;
        this.control = control;
        layout = ClusterLayout.resolve(storage, location, control.version());
        slice = SliceManifest.read(storage, layout.dataDirectory()).orElse(null);
        transactions = new TransactionStatus(storage, layout, control);
        files = new CatalogFiles(storage, layout, control, transactions, slice);
    }

    /** {@code control} is the one that admission returned; the file itself may be fenced by now. */
    public static Cluster open(Storage storage, ClusterLocation location, ControlFile control) {
        return new Cluster(storage, location, control);
    }

    public ControlFile control() {
        return control;
    }

    public ClusterLayout layout() {
        return layout;
    }

    public TransactionStatus transactions() {
        return transactions;
    }

    /** Empty for a whole cluster. */
    public Optional<SliceManifest> slice() {
        return Optional.ofNullable(slice);
    }

    public synchronized Settings settings() {
        if (settings == null) {
            settings = Settings.read(storage, location, control.version());
        }
        return settings;
    }

    public synchronized Horizon horizon() {
        if (horizon == null) {
            long deferred = control.version().has(Feature.NO_DEFERRED_CLEANUP)
                    ? 0
                    : settings().integer(Settings.DEFER_CLEANUP_AGE, 0);
            horizon = new Horizon(control, ReplicationSlot.readAll(storage, layout, control.version()), deferred);
        }
        return horizon;
    }

    /** In OID order, template0 included. Those that are half dropped or were not restored are left out, and a slice has only its own. */
    public List<Database> databases() {
        return databaseRows().stream()
                .filter(row -> row.absence() == null)
                .map(DatabaseRow::database)
                .toList();
    }

    /** A database's name is taken as it is, without quotes or folding, as libpq takes it, or else as it is shown. */
    public Database database(String name) {
        boolean asShown =
                databaseRows().stream().anyMatch(row -> row.database().name().equals(name));
        String stored = asShown ? name : SqlName.shown(NameEncoding.UTF8.stored(name));
        for (DatabaseRow row : databaseRows()) {
            if (row.database().name().equals(stored)) {
                if (row.absence() != null) {
                    throw new ColdvacException(
                            ErrorCode.DATABASE_NOT_FOUND, "Database " + stored + " is invalid: " + withAdvice(row));
                }
                return row.database();
            }
        }
        List<String> names = databases().stream().map(Database::name).toList();
        String message = "There is no database " + stored + ". "
                + Suggestions.nearest(stored, names)
                        .map(nearest -> "Did you mean " + nearest + "?")
                        .orElse("The cluster has "
                                + String.join(", ", names.subList(0, Math.min(20, names.size())))
                                + (names.size() > 20 ? ", ..." : "."));
        throw new ColdvacException(ErrorCode.DATABASE_NOT_FOUND, message);
    }

    /** Every heap that a job on this database would take, shared catalogs included, each before its TOAST table. */
    public List<Table> tables(Database database) {
        return new TableSelector(this, true).select(database, List.of()).tables();
    }

    /**
     * Resolves a request. Without tables it stands for the whole database, and without a database as well for the
     * whole cluster. A table without a database is looked for in all of them.
     */
    public Selection select(@Nullable String database, List<String> tables, boolean processToast) {
        return new TableSelector(this, processToast).select(database == null ? null : database(database), tables);
    }

    /** The catalogs that are read to open this database, and that a slice of it therefore needs. */
    public List<RelationFile> catalogFiles(Database database) {
        DatabaseCatalog read = catalog(database);
        return List.of(
                files.pgDatabase(),
                files.pgClass(database),
                read.catalog(CatalogFiles.PG_NAMESPACE),
                read.catalog(CatalogFiles.PG_AM),
                read.catalog(CatalogFiles.PG_AMPROC),
                read.catalog(CatalogFiles.PG_OPCLASS),
                read.catalog(CatalogFiles.PG_PROC),
                read.catalog(CatalogFiles.PG_INDEX),
                read.catalog(CatalogFiles.PG_INHERITS));
    }

    public CatalogFiles files() {
        return files;
    }

    boolean holdsFilesOf(int tableOid) {
        return slice == null || slice.tables().contains(tableOid);
    }

    /** A warning for each database that {@link #databases} leaves out. */
    List<String> skippedDatabases() {
        return databaseRows().stream()
                .filter(row -> row.absence() != null)
                .map(row ->
                        "Skipped database " + SqlName.quoteShown(row.database().name()) + ": " + withAdvice(row))
                .toList();
    }

    private String withAdvice(DatabaseRow row) {
        String drop = "DROP DATABASE " + SqlName.quoteShown(row.database().name());
        return row.absence() + " "
                + new SingleUserAdvice(storage, location, layout, control)
                        .text("drops it", "", "printf '%s\\n' " + Remedies.quote(drop));
    }

    public synchronized DatabaseCatalog catalog(Database database) {
        try {
            if (catalog == null || catalog.database().oid() != database.oid()) {
                catalog = files.read(scan -> new DatabaseCatalog(files, scan, database));
            }
            return catalog;
        } catch (ColdvacException e) {
            throw e.prefixed("The catalogs of database " + database.name() + " cannot be read. ");
        }
    }

    private DatabaseRow databaseRow(Database database, boolean halfDropped) {
        if (halfDropped) {
            return new DatabaseRow(database, "a DROP DATABASE was interrupted.");
        }
        return new DatabaseRow(
                database,
                PartialRestore.leftOut(storage, layout, database)
                        ? "it was not restored. Its files are blank, as pgBackRest's --db-include leaves them. It holds"
                                + " the cluster's oldest ids back until it is dropped."
                        : null);
    }

    private synchronized List<DatabaseRow> databaseRows() {
        if (databaseRows == null) {
            DatabaseLayout columns = DatabaseLayout.of(control.version());
            RelationFile pgDatabase = files.pgDatabase();
            Map<Integer, DatabaseRow> rows = files.read(
                    scan -> scan.byOid(pgDatabase, row -> databaseRow(columns.parse(row), columns.isHalfDropped(row))));
            if (slice != null) {
                rows.keySet().retainAll(Set.of(slice.database()));
            }
            if (rows.isEmpty()) {
                throw files.corrupt(pgDatabase, 0, "no block of the file holds a database's row");
            }
            databaseRows = rows.values().stream()
                    .sorted((a, b) -> Integer.compareUnsigned(
                            a.database().oid(), b.database().oid()))
                    .toList();
        }
        return databaseRows;
    }
}
