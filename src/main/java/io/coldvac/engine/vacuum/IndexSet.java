package io.coldvac.engine.vacuum;

import static java.util.Objects.requireNonNull;

import io.coldvac.engine.catalog.Index;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.CorruptPageException;
import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.index.IndexContext;
import io.coldvac.engine.index.IndexMethod;
import io.coldvac.engine.index.IndexStats;
import io.coldvac.engine.index.IndexVacuum;
import io.coldvac.engine.index.brin.BrinReader;
import io.coldvac.engine.index.methods.IndexMethods;
import io.coldvac.engine.maps.FreeSpaceMap;
import io.coldvac.engine.maps.MapFork;
import io.coldvac.engine.page.Fork;
import io.coldvac.engine.page.PageStore;
import io.coldvac.engine.page.ScanRange;
import io.coldvac.engine.tid.DeadTidStore;
import io.coldvac.engine.vacuum.result.RelationResult;
import io.coldvac.engine.work.Workers;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The indexes of one table. A round scans all of them as one pool of block ranges, so workers are busy to the end
 * whether there is one large index or many small ones. Each method keeps a few bytes for each of its pages.
 */
final class IndexSet {
    private final JobScope job;
    private final TableTracker tracker;
    private final int maxHelpers;
    private final List<Member> members = new ArrayList<>();
    private final List<Member> scannable = new ArrayList<>();
    private final List<Fork> scannableForks = new ArrayList<>();

    private static final class Member {
        final Index index;

        @Nullable
        Parts parts;

        @Nullable
        IndexStats stats;

        /** Of a BRIN index, which is only counted. */
        TableFacts.@Nullable IndexFacts unchanged;

        boolean scanned;
        boolean inRound;

        Member(Index index) {
            this.index = index;
        }

        int pages() {
            if (parts != null) {
                return parts.fork().blocks();
            }
            return unchanged == null ? index.pages() : unchanged.pages();
        }

        Parts parts() {
            return requireNonNull(parts);
        }
    }

    private record Parts(Fork fork, MapFork freeSpace, IndexVacuum vacuum) {}

    IndexSet(JobScope job, List<Index> indexes, TableTracker tracker, int maxHelpers) {
        this.job = job;
        this.tracker = tracker;
        this.maxHelpers = maxHelpers;
        indexes.forEach(index -> members.add(new Member(index)));
    }

    /** Opens every index and reads its metapage, so that a missing one fails the table before anything is written. */
    void open(OpenForks forks, int horizonXid, Consumer<String> warnings) {
        ControlFile control = job.cluster().control();
        int graphs = 0;
        for (Member member : members) {
            graphs += IndexMethods.isGraph(member.index) ? 1 : 0;
        }
        long workMemBytes = job.options().maintenanceWorkMemBytes() / Math.max(1, graphs);
        for (Member member : members) {
            IndexMethod method = IndexMethods.byHandler(member.index.handler()).orElseThrow();
            if (method.holdsTids()) {
                Fork fork = forks.open(member.index.file(), ForkType.MAIN);
                MapFork freeSpace =
                        new MapFork(job.store(), forks.open(member.index.file(), ForkType.FREE_SPACE_MAP), warnings);
                IndexContext context = new IndexContext(
                        job.store(),
                        fork,
                        control.version(),
                        horizonXid,
                        control.nextFullXid(),
                        maxHelpers,
                        workMemBytes);
                member.parts = new Parts(fork, freeSpace, naming(fork, () -> method.vacuum(context)));
                scannable.add(member);
                scannableForks.add(fork);
            }
        }
    }

    /** After {@link #open}, which leaves out the BRIN indexes: they hold no TIDs, but have their counts in pg_class. */
    void countSummaries(OpenForks forks, int heapBlocks) {
        for (Member member : members) {
            if (member.parts == null) {
                Fork fork = forks.open(member.index.file(), ForkType.MAIN);
                member.unchanged = new TableFacts.IndexFacts(
                        member.index, fork.blocks(), BrinReader.countTuples(fork, heapBlocks));
            }
        }
    }

    List<Fork> forks() {
        return scannableForks;
    }

    long blocks() {
        long blocks = 0;
        for (Fork fork : scannableForks) {
            blocks += fork.blocks();
        }
        return blocks;
    }

    /** Removes every entry for the dead items, and returns how many workers that launched. */
    int vacuum(DeadTidStore dead) {
        return runRound(scannable, dead);
    }

    private int runRound(List<Member> due, DeadTidStore dead) {
        List<ScanRange> ranges = new ArrayList<>();
        for (Member member : due) {
            int number = scannable.indexOf(member);
            IndexVacuum vacuum = member.parts().vacuum();
            member.scanned = true;
            member.inRound = true;
            vacuum.beginRound();
            ranges.add(ScanRange.whole(member.parts().fork(), () -> vacuum.visitor(dead.reader()))
                    .withProgress(blocks -> tracker.indexed(number, blocks)));
        }
        int launched = job.store().scan(ranges, maxHelpers);
        forEach(due, member -> {
            member.parts().vacuum().finishRound(dead::reader);
            member.inRound = false;
        });
        return launched;
    }

    /** Finishes each index that was scanned, or that wants to be although no item was dead. */
    void cleanUp(Supplier<DeadTidStore> empty) {
        List<Member> due = new ArrayList<>(scannable);
        due.removeIf(member -> member.scanned || !member.parts().vacuum().needsRoundWithoutDeadItems());
        if (!due.isEmpty()) {
            runRound(due, empty.get());
        }
        List<Member> scanned = new ArrayList<>(scannable);
        scanned.removeIf(member -> !member.scanned);
        forEach(scanned, IndexSet::cleanUp);
    }

    private static void cleanUp(Member member) {
        IndexStats stats = member.parts().vacuum().cleanup();
        BitSet reusable = stats.reusablePages();
        if (reusable != null) {
            FreeSpaceMap.writeForIndex(member.parts().freeSpace(), reusable);
        }
        member.stats = stats;
    }

    private void forEach(List<Member> due, Consumer<Member> work) {
        int helpers = Math.min(maxHelpers, PageStore.usefulHelpers(blocks()));
        Workers.run(
                job.control(),
                helpers,
                due.size(),
                i -> naming(due.get(i).parts().fork(), () -> {
                    work.accept(due.get(i));
                    return true;
                }));
    }

    /** A method names the block wherever it can; this names at least the index for what it did not foresee. */
    private static <T> T naming(Fork fork, Supplier<T> work) {
        try {
            return work.get();
        } catch (CorruptPageException e) {
            throw fork.corrupt(0, "the index that starts here is inconsistent: " + e.getMessage());
        }
    }

    boolean wereScanned() {
        return scannable.stream().anyMatch(member -> member.scanned);
    }

    /** For a table that was not finished. */
    List<RelationResult.IndexResult> reportSoFar() {
        return members.stream().map(IndexSet::soFar).toList();
    }

    private static RelationResult.IndexResult soFar(Member member) {
        long removed = member.scanned ? member.parts().vacuum().tuplesRemoved() : 0;
        return RelationResult.IndexResult.uncounted(
                member.index.qualifiedName(), member.index.method(), member.pages(), member.inRound ? -1 : removed);
    }

    List<TableFacts.IndexFacts> facts(double tableTuples) {
        List<TableFacts.IndexFacts> facts = new ArrayList<>();
        for (Member member : members) {
            if (member.stats != null) {
                facts.add(new TableFacts.IndexFacts(member.index, member.pages(), tuples(member.stats, tableTuples)));
            } else if (member.unchanged != null) {
                facts.add(member.unchanged);
            }
        }
        return facts;
    }

    private static long tuples(IndexStats stats, double tableTuples) {
        return stats.tuplesRemaining() >= 0 ? stats.tuplesRemaining() : Math.max(0, Math.round(tableTuples));
    }

    List<RelationResult.IndexResult> report(double tableTuples) {
        List<RelationResult.IndexResult> results = new ArrayList<>();
        for (Member member : members) {
            Index index = member.index;
            int pages = member.pages();
            IndexStats stats = member.stats;
            if (stats == null) {
                results.add(soFar(member));
                continue;
            }
            BitSet reusable = stats.reusablePages();
            results.add(new RelationResult.IndexResult(
                    index.qualifiedName(),
                    index.method(),
                    pages,
                    stats.tuplesRemoved(),
                    tuples(stats, tableTuples),
                    stats.pagesNewlyDeleted(),
                    stats.pagesDeleted(),
                    reusable == null ? 0 : reusable.cardinality()));
        }
        return results;
    }
}
