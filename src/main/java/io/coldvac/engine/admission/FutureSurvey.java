package io.coldvac.engine.admission;

import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.catalog.Database;
import io.coldvac.engine.catalog.Index;
import io.coldvac.engine.catalog.Selection;
import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.CorruptPageException;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.RelFileLocator;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.io.StorageFile;
import io.coldvac.engine.kernel.PageChecksum;
import io.coldvac.engine.relation.Segments;
import io.coldvac.engine.work.Step;
import io.coldvac.engine.work.WorkControl;
import io.coldvac.engine.work.Workers;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/**
 * Looks through the relation files of a whole cluster for pages from its future. It reads page and tuple headers only,
 * with half a megabyte for each of at most 16 workers. The job's throttle paces the files that come from the
 * device. Those in the system's cache take nothing from the device's other users.
 *
 * <p>A file that was put in place or written after the last checkpoint is read whole, as are the job's own. With any
 * other file the cluster has already run, so only its end is read, where a later version has grown. That keeps a job on
 * one table from costing a read of the whole cluster.
 */
public final class FutureSurvey {
    private static final int READ_BLOCKS = Segments.RUN_BLOCKS;
    private static final int END_BLOCKS = 64;
    private static final int TASK_BLOCKS = 8192;
    static final int MOST_HELPERS = 15;

    /** As in a scan: from 8 MB on, filling the system's cache costs more than reading the file again. */
    private static final int DIRECT_BLOCKS = 1024;

    private final Storage storage;
    private final Cluster cluster;
    private final ControlFile control;
    private final Present present;
    private final WorkControl work;

    private record Stretch(SegmentFile file, int start, int end) {}

    private record Sign(SegmentFile file, long block, boolean byLsn, String what) {}

    private record Known(String name, boolean heap) {}

    public FutureSurvey(Storage storage, Cluster cluster, WorkControl work) {
        this.storage = storage;
        this.cluster = cluster;
        this.control = cluster.control();
        this.present = Present.of(control);
        this.work = work;
    }

    /** The first such page of each file. */
    List<FuturePage> beforeWriting(Selection selection) {
        return work.during(Step.CHECKING_FILES, () -> survey(selection, false));
    }

    /** The same without the main forks of the selection, for a caller that checks every page of those itself. */
    public List<FuturePage> beside(Selection selection) {
        return work.during(Step.CHECKING_FILES, () -> survey(selection, true));
    }

    private List<FuturePage> survey(Selection selection, boolean skipSelected) {
        Map<RelFileLocator, Known> selected = relationsOf(selection.tables());
        // Catalogs that cannot be read may be the later files themselves.
        boolean suspect = !selection.failures().isEmpty();
        List<Stretch> stretches = new ArrayList<>();
        for (SegmentFile file : SegmentFile.listAll(storage, cluster.layout(), control.version(), work)) {
            Known known = selected.get(file.locator());
            // Without LSNs only a heap's rows can tell the time.
            boolean timeless = !file.logged() && (!file.main() || (known != null && !known.heap()));
            if (timeless || (skipSelected && file.main() && known != null)) {
                continue;
            }
            int blocks = (int) Math.min(file.bytes() / Page.BYTES, control.segmentBlocks());
            boolean whole = suspect || blocks <= END_BLOCKS || known != null || isFresh(file);
            int start = whole ? 0 : blocks - END_BLOCKS;
            for (; start < blocks; start += TASK_BLOCKS) {
                stretches.add(new Stretch(file, start, Math.min(blocks, start + TASK_BLOCKS)));
            }
        }
        return confirm(search(stretches));
    }

    private boolean isFresh(SegmentFile file) {
        try {
            return storage.changedSeconds(file.path()) >= control.checkpointSeconds();
        } catch (IOException e) {
            throw ColdvacException.io("examine", file.path(), e);
        }
    }

    private List<Sign> search(List<Stretch> stretches) {
        Map<Integer, Sign> signs = new ConcurrentSkipListMap<>();
        Queue<Reader> idle = new ConcurrentLinkedQueue<>();
        try (Arena arena = Arena.ofShared()) {
            Workers.run(work, MOST_HELPERS, stretches.size(), task -> {
                Reader reader = idle.poll();
                if (reader == null) {
                    reader = new Reader(arena);
                }
                Sign sign = reader.search(stretches.get(task));
                if (sign != null) {
                    signs.put(task, sign);
                }
                idle.add(reader);
            });
        }
        return List.copyOf(signs.values());
    }

    /** One thread's buffer. */
    private final class Reader {
        private final MemorySegment buffer;
        private final Page[] pages = new Page[READ_BLOCKS];
        private final int[] words = new int[Page.BYTES / Integer.BYTES];

        Reader(Arena arena) {
            buffer = arena.allocate((long) READ_BLOCKS * Page.BYTES, Page.BYTES);
            for (int i = 0; i < READ_BLOCKS; i++) {
                pages[i] = new Page(buffer.asSlice((long) i * Page.BYTES, Page.BYTES));
            }
        }

        @Nullable
        Sign search(Stretch stretch) {
            SegmentFile file = stretch.file();
            boolean large = stretch.end() - stretch.start() >= DIRECT_BLOCKS;
            // Asking costs more than reading a small file, so it is done only where the answer matters.
            boolean cold = (large || work.isThrottled()) && storage.isCold(file.path());
            try (StorageFile cached = storage.open(file.path(), false);
                    StorageFile direct = cold && large
                            ? storage.openDirect(file.path(), false).orElse(null)
                            : null) {
                for (int block = stretch.start(); block < stretch.end(); block += READ_BLOCKS) {
                    work.checkCancelled();
                    int count = Math.min(READ_BLOCKS, stretch.end() - block);
                    (direct != null && count == READ_BLOCKS ? direct : cached)
                            .read(buffer.asSlice(0, (long) count * Page.BYTES), (long) block * Page.BYTES);
                    if (cold) {
                        work.charge(count, 0);
                    }
                    for (int i = 0; i < count; i++) {
                        Sign sign = examine(file, block + i, pages[i], words);
                        if (sign != null) {
                            return sign;
                        }
                    }
                }
                return null;
            } catch (IOException e) {
                throw ColdvacException.io("read", file.relativePath(control.version()), e);
            }
        }
    }

    private @Nullable Sign examine(SegmentFile file, int blockInFile, Page page, int[] words) {
        String lsn = file.logged() ? present.laterLsn(page) : null;
        String what = lsn == null && file.main() ? present.laterId(page, words) : lsn;
        long block = (long) file.segment() * control.segmentBlocks() + blockInFile;
        return what != null && isIntact(page, (int) block) ? new Sign(file, block, lsn != null, what) : null;
    }

    /** A page that is plainly damaged says nothing about time, and fails its own table only. */
    private boolean isIntact(Page page, int block) {
        try {
            page.checkHeader();
        } catch (CorruptPageException e) {
            return false;
        }
        return !control.hasChecksums() || PageChecksum.compute(page, block) == page.checksum();
    }

    /**
     * Names the relations. Ids count only in a heap: another access method's pages can look like a heap's, and a file
     * that no catalog names is never frozen.
     */
    private List<FuturePage> confirm(List<Sign> signs) {
        List<FuturePage> confirmed = new ArrayList<>();
        Set<SegmentFile> reported = new HashSet<>();
        Map<Integer, Optional<Map<RelFileLocator, Known>>> catalogs = new HashMap<>();
        for (Sign sign : signs) {
            RelFileLocator locator = sign.file().locator();
            Optional<Map<RelFileLocator, Known>> catalog =
                    catalogs.computeIfAbsent(locator.database(), this::relationsIn);
            Known known = catalog.map(relations -> relations.get(locator)).orElse(null);
            boolean counts = sign.byLsn() || catalog.isEmpty() || (known != null && known.heap());
            if (counts && reported.add(sign.file())) {
                confirmed.add(new FuturePage(
                        known == null || locator.database() == 0
                                ? null
                                : databaseOf(locator.database()).orElseThrow().name(),
                        known == null ? null : known.name(),
                        sign.file().relativePath(control.version()),
                        sign.block(),
                        sign.byLsn(),
                        sign.what()));
            }
        }
        return confirmed;
    }

    /** Empty if the catalogs cannot be read. */
    private Optional<Map<RelFileLocator, Known>> relationsIn(int database) {
        try {
            return Optional.of(
                    relationsOf(databaseOf(database).map(cluster::tables).orElse(List.of())));
        } catch (ColdvacException e) {
            return Optional.empty();
        }
    }

    /** Every database knows the shared relations, whose database is 0. */
    private Optional<Database> databaseOf(int oid) {
        return cluster.databases().stream()
                .filter(database -> oid == 0 || database.oid() == oid)
                .findFirst();
    }

    private static Map<RelFileLocator, Known> relationsOf(List<Table> tables) {
        Map<RelFileLocator, Known> relations = new HashMap<>();
        for (Table table : tables) {
            relations.put(table.file().locator(), new Known(table.file().name(), true));
            for (Index index : table.indexes()) {
                relations.put(index.file().locator(), new Known(index.file().name(), false));
            }
        }
        return relations;
    }
}
