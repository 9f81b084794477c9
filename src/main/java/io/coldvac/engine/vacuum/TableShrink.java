package io.coldvac.engine.vacuum;

import io.coldvac.engine.catalog.Index;
import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.methods.IndexMethods;
import io.coldvac.engine.page.Fork;
import io.coldvac.engine.shrink.Planner;
import io.coldvac.engine.shrink.ShrinkPlan;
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

    TableFacts run(Supplier<TableFacts> plainVacuum, Consumer<String> warnings) {
        Optional<String> obstacle = Planner.obstacle(table)
                .or(() -> IndexMethods.unknownOf(job.store(), table).map(TableVacuum.UNKNOWN_INDEX::concat));
        ShrinkPlan plan = obstacle.isPresent() ? null : plan().orElse(null);
        if (plan == null) {
            String reason = obstacle.isPresent() ? obstacle.get() : heldBack();
            if (!Planner.isSystemTable(table)) {
                warnings.accept(table.qualifiedName() + " is vacuumed but not shrunk, because " + reason + ".");
            }
            return plainVacuum.get().notShrunk(reason, List.of());
        }
        ShrinkOutcome outcome = new ShrinkOutcome(table, settings, plan, tracker);
        boolean moves = plan.isWorthIt();
        if (moves) {
            move(plan, warnings);
        }
        full.keepForToast(table, plan);
        return moves
                ? outcome.facts()
                : plainVacuum.get().notShrunk("it would not get smaller", outcome.unmovedIndexes());
    }

    /** Empty if the horizon holds rows back. The forks are closed again, or their room would not come back. */
    Optional<ShrinkPlan> plan() {
        try (OpenForks forks = new OpenForks(job.store())) {
            Fork heap = forks.openHeap(table, job.cluster().control());
            List<Fork> indexes = table.indexes().stream()
                    .map(Index::file)
                    .map(file -> forks.open(file, ForkType.MAIN))
                    .toList();
            Planner.Subject subject = new Planner.Subject(
                    table, heap, indexes, settings.cutoffs(), settings.maxHelpers(), full.takeOwnerOf(table));
            tracker.describe(TableTracker.FULL_MODE, heap.blocks(), HeapPasses.storeLimit(job.options()), indexes);
            return full.planner.plan(job.store(), job.control(), subject, tracker);
        }
    }

    private void move(ShrinkPlan plan, Consumer<String> warnings) {
        if (job.store().writes()) {
            full.shrinker.carryOut(plan, job.store(), settings.maxHelpers(), tracker);
            if (job.control().isCancelled()) {
                warnings.accept(table.qualifiedName() + " was shrunk to the end, since a move cannot stop half-way.");
            } else {
                repairGraphs(warnings);
            }
        } else {
            long indexBlocks = plan.indexes().stream()
                    .mapToLong(size -> size.stats().blocks())
                    .sum();
            job.control().io().bytesWritten.add((plan.newBlocks() + indexBlocks) * Page.BYTES);
            full.shrinker
                    .lackOfRoom(plan)
                    .ifPresent(refusal -> warnings.accept("A real job would be refused. " + refusal.getMessage()));
        }
    }

    /** The shrink is whole by now, so this is a vacuum like any other, and may stop anywhere. */
    private void repairGraphs(Consumer<String> warnings) {
        List<Index> graphs =
                table.indexes().stream().filter(IndexMethods::isGraph).toList();
        IndexSet indexes = new IndexSet(job, graphs, tracker, settings.maxHelpers());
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
