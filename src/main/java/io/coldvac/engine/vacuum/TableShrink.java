package io.coldvac.engine.vacuum;

import io.coldvac.engine.catalog.Index;
import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.methods.IndexMethods;
import io.coldvac.engine.page.Fork;
import io.coldvac.engine.shrink.EarlyIndexes;
import io.coldvac.engine.shrink.Planner;
import io.coldvac.engine.shrink.plan.ShrinkPlan;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Takes one table through a job with {@code full}: shrinks it, or else has it vacuumed and says why. */
final class TableShrink {
    private final JobScope job;
    private final FullJob full;
    private final Table table;
    private final TableTracker tracker;
    private final TablePlan settings;

    TableShrink(JobScope job, FullJob full, Table table, TableTracker tracker) {
        this.job = job;
        this.full = full;
        this.table = table;
        this.tracker = tracker;
        this.settings = TablePlan.of(job.cluster(), table, job.options());
    }

    /** {@code done} gets the table's facts when it is finished, which for a small table may be after this returns. */
    void run(Supplier<TableFacts> plainVacuum, Consumer<String> warnings, Consumer<TableFacts> done) {
        Optional<String> obstacle = Planner.obstacle(table)
                .or(() -> IndexMethods.unknownOf(job.store(), table).map(TableVacuum.UNKNOWN_INDEX::concat));
        ShrinkPlan plan =
                obstacle.isPresent() ? null : planAndMove(warnings, done).orElse(null);
        if (plan == null) {
            String reason = obstacle.isPresent() ? obstacle.get() : heldBack();
            if (!Planner.isSystemTable(table)) {
                warnings.accept(table.qualifiedName() + " is vacuumed but not shrunk, because " + reason + ".");
            }
            done.accept(plainVacuum.get().notShrunk(reason, List.of()));
            return;
        }
        full.keepForToast(table, plan);
        if (!plan.isWorthIt()) {
            done.accept(plainVacuum
                    .get()
                    .notShrunk("it would not get smaller", outcomeOf(plan).unmovedIndexes()));
        }
    }

    private Optional<ShrinkPlan> planAndMove(Consumer<String> warnings, Consumer<TableFacts> done) {
        try (EarlyIndexes early =
                full.shrinker.earlyIndexes(table, job.store(), job.store().writes())) {
            Optional<ShrinkPlan> planned = plan(early);
            planned.filter(ShrinkPlan::isWorthIt).ifPresent(plan -> move(plan, early, warnings, done));
            return planned;
        }
    }

    private ShrinkOutcome outcomeOf(ShrinkPlan plan) {
        return new ShrinkOutcome(table, settings, plan, tracker);
    }

    /** Empty if the horizon holds rows back. The forks are closed again, or their room would not come back. */
    Optional<ShrinkPlan> plan(EarlyIndexes early) {
        try (OpenForks forks = new OpenForks(job.store())) {
            Fork heap = forks.openHeap(table, job.cluster().control());
            List<Fork> indexes = table.indexes().stream()
                    .map(Index::file)
                    .map(file -> forks.open(file, ForkType.MAIN))
                    .toList();
            Planner.Subject subject = new Planner.Subject(
                    table, heap, indexes, settings.cutoffs(), settings.maxHelpers(), full.takeOwnerOf(table));
            tracker.describe(TableTracker.FULL_MODE, heap.blocks(), HeapPasses.storeLimit(job.options()), indexes);
            return full.planner.plan(job.store(), job.control(), subject, early, tracker);
        }
    }

    private void move(ShrinkPlan plan, EarlyIndexes early, Consumer<String> warnings, Consumer<TableFacts> done) {
        if (!job.store().writes()) {
            rehearse(plan, warnings);
        } else if (full.smallTables.accepts(plan)
                && graphs().isEmpty()
                && full.shrinker.lackOfRoom(plan).isEmpty()) {
            TableFacts facts = outcomeOf(plan).facts();
            tracker.joinGroup();
            full.smallTables.add(plan, job.store(), tracker, shrunk -> {
                if (shrunk) {
                    done.accept(facts);
                }
                job.control().end(tracker, shrunk);
            });
            return;
        } else {
            full.shrinker.carryOut(plan, early, job.store(), settings.maxHelpers(), tracker);
            if (job.control().isCancelled()) {
                warnings.accept(table.qualifiedName() + " was shrunk to the end, since a move cannot stop half-way.");
            } else {
                repairGraphs(warnings);
            }
        }
        done.accept(outcomeOf(plan).facts());
    }

    private void rehearse(ShrinkPlan plan, Consumer<String> warnings) {
        long indexBlocks =
                plan.indexes().stream().mapToLong(size -> size.stats().blocks()).sum();
        job.control().io().bytesWritten.add((plan.newBlocks() + indexBlocks) * Page.BYTES);
        // The job's forecast has seen to all other tables.
        if (full.shrinker.hasAmpleRoomFor(table)) {
            full.shrinker
                    .lackOfRoom(plan)
                    .ifPresent(refusal -> warnings.accept(FullJob.WOULD_BE_REFUSED + refusal.getMessage()));
        }
    }

    private List<Index> graphs() {
        return table.indexes().stream().filter(IndexMethods::isGraph).toList();
    }

    /** The shrink is whole by now, so this is a vacuum like any other, and may stop anywhere. */
    private void repairGraphs(Consumer<String> warnings) {
        IndexSet indexes = new IndexSet(job, graphs(), tracker, settings.maxHelpers());
        try (OpenForks forks = new OpenForks(job.store())) {
            indexes.open(forks, settings.cutoffs().horizonXid(), warnings);
            indexes.cleanUp(() -> job.request().tidStore().create(0));
        }
    }

    private String heldBack() {
        return "the horizon keeps some of its rows from being removed or frozen: "
                + String.join(
                        "; ",
                        job.cluster().horizon().holds().stream()
                                .filter(hold -> !hold.catalogsOnly())
                                .map(Object::toString)
                                .toList());
    }
}
