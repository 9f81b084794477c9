package io.coldvac.engine.vacuum;

import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.catalog.Index;
import io.coldvac.engine.catalog.Selection;
import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.custody.Work;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.methods.IndexMethods;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.relation.RelationFile;
import io.coldvac.engine.vacuum.request.TableChooser;
import io.coldvac.engine.vacuum.request.VacuumRequest;
import io.coldvac.engine.work.WorkControl;
import io.coldvac.engine.work.Workers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The tables of a job with their sizes, in units that run side by side: a table and then its TOAST table. */
final class Workload {
    /** Opening a table and writing its maps takes about as long as this many blocks. */
    private static final int BLOCKS_PER_TABLE = 16;

    /** A table may get a new visibility map of one page and a free space map of three; large ones a little more. */
    private static final int MAP_PAGES_PER_TABLE = 4;

    private static final int BLOCKS_PER_MAP_PAGE = 3000;

    /** An index page can be written by the scan and again by the structural pass, in each of several rounds. */
    private static final int WRITES_PER_PAGE = 4;

    /**
     * Short of memory, the repair of an HNSW graph writes a page twice more for each layer that its elements reach, twice
     * to join the graph's parts, and once to delete. A page holds under 80 elements and at most half of a layer reach the next, so the mean is below 9 layers.
     */
    private static final int REPAIR_WRITES_PER_PAGE = 2 * 9 + 2 + 1;

    /** Where its links fit in memory: once for them, and once to delete. */
    private static final int LIKELY_REPAIR_WRITES_PER_PAGE = 2;

    /** For asking the sizes of files. */
    private static final int MOST_HELPERS = 7;

    /** One table, its place in the job's results, the blocks of its heap and indexes, and those of HNSW among them. */
    record Item(int position, Table table, long blocks, long graphBlocks) {
        long weight() {
            return blocks + BLOCKS_PER_TABLE;
        }
    }

    private final Selection selection;
    private final List<Item> items = new ArrayList<>();
    private final List<List<Item>> units = new ArrayList<>();

    Workload(Storage storage, Cluster cluster, VacuumRequest request, WorkControl control) {
        this.selection = cluster.select(
                request.database(), request.tables(), request.options().processToast());
        TableChooser chooser = request.chooser();
        List<Table> tables = chooser == null ? selection.tables() : chooser.choose(cluster, selection.tables());
        Item[] measured = new Item[tables.size()];
        // A cancelled job still reports on its tables.
        Workers.run(
                control.uncancellable(),
                MOST_HELPERS,
                measured.length,
                i -> measured[i] = measure(storage, i, tables.get(i)));
        for (Item item : measured) {
            if (items.isEmpty() || !belongsTo(item.table(), items.getLast().table())) {
                units.add(new ArrayList<>());
            }
            items.add(item);
            units.getLast().add(item);
        }
        if (request.tables().isEmpty() && chooser == null) {
            // A large table that starts last would end long after the others.
            units.sort(Comparator.comparingLong(Workload::weightOf).reversed());
        }
    }

    private static Item measure(Storage storage, int position, Table table) {
        long blocks = blocksOf(storage, table.file());
        long graphBlocks = 0;
        for (Index index : table.indexes()) {
            long indexBlocks = blocksOf(storage, index.file());
            blocks += indexBlocks;
            graphBlocks += IndexMethods.isGraph(index) ? indexBlocks : 0;
        }
        return new Item(position, table, blocks, graphBlocks);
    }

    private static boolean belongsTo(Table toast, Table owner) {
        return toast.ownerOid() == owner.oid()
                && toast.database().oid() == owner.database().oid();
    }

    /** Only a guide. A file that is missing or unreadable fails its table when that is opened. */
    private static long blocksOf(Storage storage, RelationFile relation) {
        try {
            return relation.segmentSizes(storage, ForkType.MAIN).sum() / Page.BYTES;
        } catch (ColdvacException e) {
            return 0;
        }
    }

    /** As if every page changed. */
    Work.Footprint footprint(ControlFile control) {
        long loggedPages = 0;
        long otherPages = 0;
        long mapPages = 0;
        long forecastPages = 0;
        for (Item item : items) {
            RelationFile file = item.table().file();
            long maps = MAP_PAGES_PER_TABLE + item.blocks() / BLOCKS_PER_MAP_PAGE;
            long pages = WRITES_PER_PAGE * item.blocks() + REPAIR_WRITES_PER_PAGE * item.graphBlocks() + maps;
            mapPages += maps;
            if (!file.logged()) {
                otherPages += pages;
                continue;
            }
            loggedPages += pages;
            // Small catalogs are left out, or every job on a whole cluster would be warned of.
            if (!file.table().catalog() || item.blocks() > control.walSegmentBytes() / Page.BYTES) {
                forecastPages += item.blocks() + LIKELY_REPAIR_WRITES_PER_PAGE * item.graphBlocks();
            }
        }
        return new Work.Footprint(loggedPages > 0, loggedPages, otherPages, mapPages * Page.BYTES, forecastPages);
    }

    static long weightOf(List<Item> some) {
        return some.stream().mapToLong(Item::weight).sum();
    }

    Selection selection() {
        return selection;
    }

    List<Item> items() {
        return items;
    }

    List<List<Item>> units() {
        return units;
    }
}
