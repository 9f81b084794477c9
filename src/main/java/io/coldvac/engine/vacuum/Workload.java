package io.coldvac.engine.vacuum;

import io.coldvac.engine.admission.Consistency;
import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.catalog.Index;
import io.coldvac.engine.catalog.Selection;
import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.io.FileStatus;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.relation.RelationFile;
import io.coldvac.engine.work.WorkControl;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The tables of a job with their sizes, in units that run side by side: a table and then its TOAST table. */
public final class Workload {
    /** Opening a table and writing its maps takes about as long as this many blocks. */
    private static final int BLOCKS_PER_TABLE = 16;

    /** One table, its place in the job's results, and the blocks of its heap and indexes. */
    public record Item(int position, Table table, long blocks) {
        long weight() {
            return blocks + BLOCKS_PER_TABLE;
        }
    }

    private final Selection selection;
    private final List<Item> items = new ArrayList<>();
    private final List<List<Item>> units = new ArrayList<>();

    /** The tables of a request, unless the cluster is inconsistent and the request does not say to ignore that. */
    static Workload checked(Storage storage, Cluster cluster, VacuumRequest request, WorkControl control) {
        if (request.options().ignoreInconsistency()) {
            return new Workload(storage, cluster, request);
        }
        Consistency.requireNoReset(storage, cluster);
        Workload workload;
        try {
            workload = new Workload(storage, cluster, request);
        } catch (ColdvacException e) {
            // A catalog that cannot be read may be the later file, and then that is the fault to report.
            if (e.code().kind() == ErrorCode.Kind.DAMAGED) {
                Consistency.requireNoFuturePage(storage, cluster, Selection.failed(e), control);
            }
            throw e;
        }
        try {
            List<Table> tables = workload.items.stream().map(Item::table).toList();
            Consistency.requireNoFuturePage(storage, cluster, workload.selection.narrowedTo(tables), control);
        } catch (ColdvacException e) {
            // A cancelled job begins no table, and ends with a result like any other.
            if (e.code() != ErrorCode.CANCELLED) {
                throw e;
            }
        }
        return workload;
    }

    Workload(Storage storage, Cluster cluster, VacuumRequest request) {
        this.selection = cluster.select(
                request.database(), request.tables(), request.options().processToast());
        long segmentBytes = (long) cluster.control().segmentBlocks() * Page.BYTES;
        TableChooser chooser = request.chooser();
        for (Table table : chooser == null ? selection.tables() : chooser.choose(cluster, selection.tables())) {
            long blocks = blocksOf(storage, table.file(), segmentBytes);
            for (Index index : table.indexes()) {
                blocks += blocksOf(storage, index.file(), segmentBytes);
            }
            if (items.isEmpty() || !belongsTo(table, items.getLast().table())) {
                units.add(new ArrayList<>());
            }
            items.add(new Item(items.size(), table, blocks));
            units.getLast().add(items.getLast());
        }
        if (request.tables().isEmpty() && chooser == null) {
            // A large table that starts last would end long after the others.
            units.sort(Comparator.comparingLong(Workload::weightOf).reversed());
        }
    }

    private static boolean belongsTo(Table toast, Table owner) {
        return toast.ownerOid() == owner.oid()
                && toast.database().oid() == owner.database().oid();
    }

    /** Only a guide. A file that is missing or unreadable fails its table when that is opened. */
    private static long blocksOf(Storage storage, RelationFile relation, long segmentBytes) {
        long bytes = 0;
        try {
            for (int segment = 0; ; segment++) {
                long size = storage.status(relation.segmentPath(ForkType.MAIN, segment))
                        .map(FileStatus::size)
                        .orElse(0L);
                bytes += size;
                if (size < segmentBytes) {
                    return bytes / Page.BYTES;
                }
            }
        } catch (IOException e) {
            return bytes / Page.BYTES;
        }
    }

    static long weightOf(List<Item> some) {
        return some.stream().mapToLong(Item::weight).sum();
    }

    Selection selection() {
        return selection;
    }

    public List<Item> items() {
        return items;
    }

    List<List<Item>> units() {
        return units;
    }
}
