package io.coldvac.service.image.report;

import io.coldvac.engine.admission.Assessment;
import io.coldvac.engine.admission.ClusterState;
import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.catalog.Database;
import io.coldvac.engine.catalog.Index;
import io.coldvac.engine.catalog.Selection;
import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.Xids;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.log.SliceLog;
import io.coldvac.engine.relation.RelationFile;
import io.coldvac.engine.xact.Horizon;
import io.coldvac.service.image.BackupParts;
import io.coldvac.service.image.ImageAdmission;
import io.coldvac.service.image.store.Image;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Describes images. It takes no lock, so that looking never holds up a job. */
@Component
public final class ImageReports {
    /** Below it lie the catalogs and information_schema. */
    private static final int FIRST_USER_OID = 16_384;

    private final Storage storage;
    private final ImageAdmission admission;

    ImageReports(Storage storage, ImageAdmission admission) {
        this.storage = storage;
        this.admission = admission;
    }

    /** Never throws for a bad image: the reasons are its blockers. */
    public ImageSummary summary(Image image) {
        return summary(image, null);
    }

    public ImageSummary summary(Image image, @Nullable LastMeasurement measurement) {
        Assessment found = admission.assess(image);
        ControlFile control = found.control();
        List<ColdvacException> blockers = new ArrayList<>(found.blockers());
        List<ImageSummary.DatabaseSummary> databases = List.of();
        ImageSummary.HorizonSummary horizon = null;
        if (control != null && isReadable(found)) {
            try {
                Cluster cluster = Cluster.open(storage, image.location(), control);
                horizon = describe(cluster.horizon(), control);
                databases = cluster.databases().stream()
                        .map(database -> describe(database, control))
                        .toList();
            } catch (ColdvacException e) {
                // Behind a fence the page may be one that a job is writing.
                if (found.usable()) {
                    blockers.add(e);
                }
            }
        }
        Map<String, String> links = new TreeMap<>();
        image.location().links().forEach((link, place) -> links.put(link, place.toString()));
        return new ImageSummary(
                image.name(),
                image.kind().name().toLowerCase(Locale.ROOT),
                image.kind() == Image.Kind.ATTACHED
                        ? image.location().dataDirectory().toString()
                        : null,
                links,
                image.createdAt(),
                control != null && SliceLog.isKeptIn(storage, image.location().dataDirectory()),
                found.state().name().toLowerCase(Locale.ROOT),
                blockers.isEmpty(),
                control == null ? null : control.version().major(),
                control == null ? null : control.hasChecksums(),
                control == null ? null : Long.toUnsignedString(control.systemIdentifier()),
                control == null ? null : control.nextFullXid(),
                control == null
                        ? null
                        : oldest(
                                databases,
                                ImageSummary.DatabaseSummary::xidAge,
                                Xids.age(control.limits().oldestXid(), control.nextXid())),
                control == null
                        ? null
                        : oldest(
                                databases,
                                ImageSummary.DatabaseSummary::multiXactAge,
                                Xids.age(control.limits().oldestMultiXact(), control.nextMultiXact())),
                horizon,
                databases,
                blockers.stream()
                        .map(blocker -> new ImageSummary.Blocker(blocker.code().slug(), blocker.getMessage()))
                        .toList(),
                image.kind() == Image.Kind.STORED && found.state() == ClusterState.BASE_BACKUP
                        ? BackupParts.missing(image)
                        : List.of(),
                found.warnings(),
                measurement);
    }

    /**
     * Lists the tables of one database, or of all.
     *
     * @param system whether to include the catalogs
     */
    public RelationList relations(Image image, @Nullable String database, boolean system) {
        Assessment found = admission.assess(image);
        ControlFile control = found.control();
        if (control == null || !isReadable(found)) {
            throw found.blockers().getFirst();
        }
        Selection selection = Cluster.open(storage, image.location(), control).select(database, List.of(), true);
        List<RelationList.Relation> relations = new ArrayList<>();
        Table owner = null;
        for (Table table : selection.tables()) {
            Table main = owner != null && table.ownerOid() == owner.oid() ? owner : table;
            if (system || Integer.compareUnsigned(main.oid(), FIRST_USER_OID) >= 0) {
                relations.add(describe(table, main.equals(table) ? null : main.qualifiedName(), control));
            }
            owner = table;
        }
        List<String> warnings = new ArrayList<>(selection.warnings());
        selection.failures().forEach(failure -> warnings.add(failure.getMessage()));
        return new RelationList(relations, warnings);
    }

    /** A job moves no catalog row that a reader would miss, so the catalogs can be read behind its fence. */
    private static boolean isReadable(Assessment found) {
        return found.usable() || found.state() == ClusterState.FENCED;
    }

    private static int oldest(
            List<ImageSummary.DatabaseSummary> databases,
            ToIntFunction<ImageSummary.DatabaseSummary> age,
            int fallback) {
        return databases.stream().mapToInt(age).max().orElse(fallback);
    }

    private static ImageSummary.HorizonSummary describe(Horizon horizon, ControlFile control) {
        return new ImageSummary.HorizonSummary(
                Integer.toUnsignedLong(horizon.dataXid()),
                Xids.age(horizon.dataXid(), control.nextXid()),
                Integer.toUnsignedLong(horizon.catalogXid()),
                horizon.holds().stream().map(Horizon.Hold::toString).toList());
    }

    private static ImageSummary.DatabaseSummary describe(Database database, ControlFile control) {
        return new ImageSummary.DatabaseSummary(
                database.name(),
                Integer.toUnsignedLong(database.oid()),
                Xids.age(database.frozenXid(), control.nextXid()),
                Xids.age(database.minMultiXact(), control.nextMultiXact()),
                database.allowsConnections());
    }

    private RelationList.Relation describe(Table table, @Nullable String owner, ControlFile control) {
        long bytes = bytesOf(table.file());
        List<RelationList.RelationIndex> indexes =
                table.indexes().stream().map(this::describe).toList();
        return new RelationList.Relation(
                table.database().name(),
                table.qualifiedName(),
                Integer.toUnsignedLong(table.oid()),
                table.isToast() ? "toast" : table.kind() == 'm' ? "materialized_view" : "table",
                owner,
                table.file().logged(),
                bytes,
                bytes
                        + indexes.stream()
                                .mapToLong(RelationList.RelationIndex::bytes)
                                .sum(),
                bytes / Page.BYTES,
                Integer.toUnsignedLong(table.allVisiblePages()),
                table.tuples() < 0 ? null : Math.round((double) table.tuples()),
                Xids.age(table.frozenXid(), control.nextXid()),
                Xids.age(table.minMultiXact(), control.nextMultiXact()),
                indexes);
    }

    private RelationList.RelationIndex describe(Index index) {
        return new RelationList.RelationIndex(
                index.qualifiedName(),
                Integer.toUnsignedLong(index.oid()),
                index.method(),
                index.valid(),
                bytesOf(index.file()));
    }

    private long bytesOf(RelationFile relation) {
        return relation.segmentSizes(storage, ForkType.MAIN).sum();
    }
}
