package io.coldvac.engine.shrink;

import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.page.PageStore;
import io.coldvac.engine.page.ScanOptions;
import io.coldvac.engine.work.WorkControl;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Carries out the plans of one job, inside its fence. Tables may be shrunk side by side. */
public final class Shrinker {
    private final WorkControl job;
    private final Site site;
    private final Room room;
    private final AtomicReference<@Nullable ColdvacException> unfinished = new AtomicReference<>();

    public Shrinker(Storage storage, Cluster cluster, ScanOptions scan, WorkControl job) {
        this.job = job;
        this.site = new Site(storage, cluster.layout(), cluster.control(), scan, job.uncancellable());
        this.room = new Room(storage, cluster.layout().dataDirectory());
    }

    /** If so, the table need not be planned ahead of the job's first write. */
    public boolean hasAmpleRoomFor(Table table) {
        return room.isAmpleFor(table);
    }

    /** The {@code DISK_FULL} error with the figures, if the plan does not fit the disks as they are. */
    public Optional<ColdvacException> lackOfRoom(ShrinkPlan plan) {
        return room.shortage(plan, schedules(plan).getLast()).map(Room::refusal);
    }

    private List<Schedule> schedules(ShrinkPlan plan) {
        return Schedule.candidates(plan, site.scan().bufferBytes());
    }

    /**
     * Returns when the table is whole and durable. No fork of it may be open in {@code store}, or have been changed
     * through it. A cancellation counts only until the first write.
     */
    public void carryOut(ShrinkPlan plan, PageStore store, int maxHelpers, ShrinkProgress progress) {
        try (Room.Claim claim = room.claim(plan, schedules(plan))) {
            job.checkCancelled();
            checkWhole();
            try {
                rewrite(plan, claim.schedule, store.announceRewrite(plan.table.file()), maxHelpers, progress);
            } catch (RuntimeException | OutOfMemoryError e) {
                unfinished.compareAndSet(
                        null,
                        ColdvacException.of(e)
                                .prefixed("The shrink of " + plan.table.qualifiedName()
                                        + " was cut off and left to recovery. "));
                throw e;
            }
        }
    }

    private void rewrite(ShrinkPlan plan, Schedule schedule, long lsn, int maxHelpers, ShrinkProgress progress) {
        Intent intent =
                new Intent(plan.table.file(), lsn, schedule.stageBlocks(), plan.columns, plan.indexPlans, plan.map);
        try (IntentFile file = IntentFile.draft(site, intent)) {
            file.record(0, 0);
            TableRewrite rewrite = new TableRewrite(site, intent, file, progress);
            rewrite.finishHeap(maxHelpers);
            rewrite.finishIndexes(schedule.indexOrder(), schedule.sideBySide() ? maxHelpers : 0);
        }
    }

    /** Throws if a table may be half moved. Then the job must fail as a whole, so that recovery finishes that table. */
    public void checkWhole() {
        ColdvacException failure = unfinished.get();
        if (failure != null) {
            // A copy, since an exception that is thrown twice may be asked to suppress itself.
            throw failure.prefixed("");
        }
    }
}
