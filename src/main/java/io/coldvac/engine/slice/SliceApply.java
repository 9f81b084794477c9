package io.coldvac.engine.slice;

import io.coldvac.engine.archive.Assembly;
import io.coldvac.engine.archive.Trees;
import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.catalog.Index;
import io.coldvac.engine.catalog.Selection;
import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.catalog.update.CatalogUpdate;
import io.coldvac.engine.custody.Admitted;
import io.coldvac.engine.custody.Custody;
import io.coldvac.engine.custody.FollowerPlan;
import io.coldvac.engine.custody.WalMode;
import io.coldvac.engine.custody.Work;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.FrozenLimits;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.engine.layout.SliceManifest;
import io.coldvac.engine.log.SliceLog;
import io.coldvac.engine.page.PageStore;
import io.coldvac.engine.page.ScanOptions;
import io.coldvac.engine.stats.CumulativeStatistics;
import io.coldvac.engine.work.WorkControl;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Puts a vacuumed slice's changes back. Everything that can be checked is checked before the first write. */
public final class SliceApply {
    private final Storage storage;
    private final boolean ignoreInconsistency;

    /** {@code ignoreInconsistency} is the job option, for the origin. */
    public SliceApply(Storage storage, boolean ignoreInconsistency) {
        this.storage = storage;
        this.ignoreInconsistency = ignoreInconsistency;
    }

    /** The slice is a directory, or an archive that is then unpacked in the system's temporary directory. */
    public ApplyResult run(Path slice, ClusterLocation origin, WalMode wal, WorkControl work) {
        try {
            if (!Files.isRegularFile(slice)) {
                return apply(ClusterLocation.of(slice), origin, wal, work);
            }
            Path scratch = Files.createTempDirectory("coldvac-slice");
            try (InputStream archive = Files.newInputStream(slice)) {
                Path data = scratch.resolve("data");
                Assembly.ofTrusted(String.valueOf(slice.getFileName()), archive, scratch, data);
                return apply(ClusterLocation.of(data), origin, wal, work);
            } finally {
                Trees.delete(scratch);
            }
        } catch (IOException e) {
            throw ColdvacException.io("apply", slice, e);
        }
    }

    private ApplyResult apply(ClusterLocation sliceLocation, ClusterLocation location, WalMode wal, WorkControl work)
            throws IOException {
        try (Custody ofSlice = Custody.shared(storage, sliceLocation)) {
            Cluster slice = ofSlice.admit().cluster();
            SliceManifest manifest = slice.slice()
                    .orElseThrow(() -> new ColdvacException(
                            ErrorCode.INVALID_REQUEST,
                            "What was given as the slice is a whole cluster. Name the slice first, then its origin."));
            if (SliceLog.isKeptIn(storage, location.dataDirectory())) {
                throw new ColdvacException(
                        ErrorCode.INVALID_REQUEST,
                        location.dataDirectory() + " is a slice. Name the data directory that it was cut from.");
            }
            try (Custody custody = Custody.exclusive(storage, location)) {
                Admitted admitted = custody.recoverAndAdmit(work);
                Cluster origin = admitted.cluster();
                OriginCheck check = new OriginCheck(storage, manifest, work);
                check.requireSameControl(origin.control());
                List<Table> tables = tablesOf(origin, manifest);
                check.requireSameFiles(new SliceFiles(storage, origin).ofTables(tables));
                check.requireSameStatus(slice.layout());
                LoggedBatches batches = new LoggedBatches(
                        storage, slice.layout().dataDirectory(), SliceFiles.relationsOf(tables), work);
                List<String> names = tables.stream().map(Table::qualifiedName).toList();
                if (batches.isEmpty()) {
                    return new ApplyResult(
                            names, 0, List.of("No job has changed the slice, so there was nothing to put back."));
                }
                Work.Terms terms = new Work.Terms(work, ScanOptions.DEFAULT, wal, ignoreInconsistency);
                CatalogUpdate catalogs = figures(origin, tables, tablesOf(slice, manifest));
                custody.write(
                        admitted,
                        new PutBack(
                                terms,
                                tables,
                                batches,
                                catalogs,
                                new CumulativeStatistics(storage, origin),
                                new CumulativeStatistics(storage, slice)));
                return new ApplyResult(names, batches.pages(), work.warnings());
            }
        }
    }

    private record PutBack(
            Work.Terms terms,
            List<Table> tables,
            LoggedBatches batches,
            CatalogUpdate catalogs,
            CumulativeStatistics ofOrigin,
            CumulativeStatistics ofSlice)
            implements Work {
        @Override
        public Selection select() {
            return new Selection(tables, List.of(), List.of());
        }

        @Override
        public Footprint footprint() {
            long logged = batches.loggedPages();
            return new Footprint(batches.hasLoggedRelation(), logged, batches.pages() - logged, 0, logged);
        }

        @Override
        public FrozenLimits run(PageStore store, FollowerPlan followers) {
            batches.commit(store);
            tables.forEach(table -> store.endTable(table.file()));
            return catalogs.apply(store);
        }

        /** A slice is cut without statistics, so those that it has are of its own jobs. */
        @Override
        public void whenDurable(Path workDirectory) {
            ofOrigin.enterFrom(ofSlice, tables, workDirectory).ifPresent(terms.control()::warn);
        }
    }

    /** The slice's rows of pg_class, to be written to the origin's. */
    private static CatalogUpdate figures(Cluster origin, List<Table> tables, List<Table> vacuumed) {
        CatalogUpdate catalogs = new CatalogUpdate(origin);
        for (int i = 0; i < tables.size(); i++) {
            Table table = tables.get(i);
            Table now = vacuumed.get(i);
            catalogs.table(
                    table,
                    now.pages(),
                    now.tuples(),
                    now.allVisiblePages(),
                    now.allFrozenPages(),
                    now.frozenXid(),
                    now.minMultiXact());
            for (Index index : now.indexes()) {
                catalogs.index(table, index, index.pages(), index.tuples());
            }
        }
        return catalogs;
    }

    private static List<Table> tablesOf(Cluster cluster, SliceManifest manifest) {
        List<Table> tables = cluster.databases().stream()
                .filter(database -> database.oid() == manifest.database())
                .flatMap(database -> cluster.tables(database).stream())
                .filter(table -> manifest.tables().contains(table.oid()))
                .toList();
        if (tables.size() != manifest.tables().size()) {
            throw SliceManifest.incomplete(SliceManifest.FILE, "names a table that the catalogs do not have");
        }
        return tables;
    }
}
