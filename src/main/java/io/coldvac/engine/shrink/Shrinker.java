package io.coldvac.engine.shrink;

import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.index.RewriteStats;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.page.PageStore;
import io.coldvac.engine.page.ScanOptions;
import io.coldvac.engine.relation.RelationFile;
import io.coldvac.engine.shrink.plan.ShrinkPlan;
import io.coldvac.engine.shrink.plan.ShrinkProgress;
import io.coldvac.engine.shrink.rewrite.Intent;
import io.coldvac.engine.shrink.rewrite.IntentFile;
import io.coldvac.engine.shrink.rewrite.Site;
import io.coldvac.engine.shrink.rewrite.TableRewrite;
import io.coldvac.engine.work.WorkControl;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Carries out the plans of one job, inside its fence. Tables may be shrunk side by side. */
public final class Shrinker {
    /** A table is small if it and its indexes fill no more than this part of the stage. */
    private static final int SMALL_TABLES_PER_STAGE = 4;

    final Room room;
    final int stageBlocks;
    private final WorkControl job;
    private final Path dataDirectory;
    private final Supplier<Site> sites;
    private final AtomicReference<@Nullable ColdvacException> unfinished = new AtomicReference<>();

    public Shrinker(Storage storage, Cluster cluster, ScanOptions scan, WorkControl job) {
        WorkControl uncancellable = job.uncancellable();
        this.job = job;
        this.dataDirectory = cluster.layout().dataDirectory();
        this.sites = () -> new Site(storage, cluster.layout(), cluster.control(), scan, uncancellable);
        this.room = new Room(storage, dataDirectory);
        this.stageBlocks = Schedule.stageBlocks(scan.bufferBytes());
    }

    /** If so, the table need not be planned ahead of the job's first write. */
    public boolean hasAmpleRoomFor(Table table) {
        return room.isAmpleFor(table);
    }

    /** The {@code DISK_FULL} error with the figures, if the plan does not fit the disks as they are. */
    public Optional<ColdvacException> lackOfRoom(ShrinkPlan plan) {
        return room.lack(plan.table.qualifiedName(), leastChanges(plan), Map.of());
    }

    List<Room.Change> leastChanges(ShrinkPlan plan) {
        return schedules(plan).getLast().changes(plan, dataDirectory);
    }

    private List<Schedule> schedules(ShrinkPlan plan) {
        return Schedule.candidates(plan, stageBlocks);
    }

    private Schedule quickest(ShrinkPlan plan) {
        return schedules(plan).getFirst();
    }

    boolean isSmall(long blocks) {
        return blocks * SMALL_TABLES_PER_STAGE <= stageBlocks;
    }

    /** For one plan of the table. Unless {@code toCarryOut}, that only measures. */
    public EarlyIndexes earlyIndexes(Table table, PageStore store, boolean toCarryOut) {
        return new EarlyIndexes(this, sites.get(), table, store.rewriteLsn(table.file()), toCarryOut);
    }

    /**
     * Returns when the table is whole and durable. No fork of it may be open in {@code store}, or have been changed
     * through it. A cancellation counts only until the first change.
     */
    public void carryOut(
            ShrinkPlan plan, EarlyIndexes early, PageStore store, int maxHelpers, ShrinkProgress progress) {
        job.checkCancelled();
        Optional<Room.Claim> earlyRoom = early.takeFor(plan);
        Map<Integer, RewriteStats> written = new HashMap<>();
        for (int number = 0; earlyRoom.isPresent() && number < plan.indexes().size(); number++) {
            written.put(number, plan.indexes().get(number).stats());
        }
        progress.indexPasses(earlyRoom.isPresent() ? 1 : 2);
        Booking booking = earlyRoom.isPresent() ? new Booking(quickest(plan), earlyRoom.get()) : book(plan);
        try (Room.Claim _ = booking.claim()) {
            checkWhole();
            Schedule schedule = booking.schedule();
            orLeaveToRecovery(plan.table.qualifiedName(), () -> {
                TableRewrite table = announce(early.site, plan, schedule, store, written, maxHelpers, progress);
                rewrite(early.site, List.of(table), schedule.sideBySide(), maxHelpers);
            });
        }
    }

    private record Booking(Schedule schedule, Room.Claim claim) {}

    /** Takes the quickest schedule that fits, or else waits for room for the slowest. */
    private Booking book(ShrinkPlan plan) {
        List<Schedule> schedules = schedules(plan);
        for (Schedule schedule : schedules) {
            Optional<Room.Claim> claim = room.tryClaim(schedule.changes(plan, dataDirectory));
            if (claim.isPresent()) {
                return new Booking(schedule, claim.get());
            }
        }
        return new Booking(schedules.getLast(), room.claim(plan.table.qualifiedName(), leastChanges(plan)));
    }

    /** Takes all tables through each step at once, or one at a time if there is no room for that. Any failure is the job's. */
    void carryOutTogether(List<SmallTables.Waiting> group, PageStore store) {
        checkWhole();
        String names = group.getFirst().plan().table.qualifiedName()
                + (group.size() > 1 ? " and " + (group.size() - 1) + " more" : "");
        List<Room.Change> growth = group.stream()
                .map(SmallTables.Waiting::plan)
                .flatMap(plan -> quickest(plan).changes(plan, dataDirectory).stream())
                .filter(change -> change.bytes() > 0)
                .toList();
        orLeaveToRecovery(names, () -> {
            try (Room.Claim claim = room.tryClaim(growth).orElse(null);
                    Site site = sites.get()) {
                if (claim == null) {
                    group.forEach(table -> carryOutAlone(site, table.plan(), store, table.progress()));
                    return;
                }
                site.barrier().expectManyFilesIn(site.workDirectory());
                growth.forEach(change -> site.barrier().expectManyFilesIn(change.directory()));
                List<TableRewrite> tables = group.stream()
                        .map(table -> announce(
                                site, table.plan(), quickest(table.plan()), store, Map.of(), 0, table.progress()))
                        .toList();
                rewrite(site, tables, true, Integer.MAX_VALUE);
            }
        });
    }

    private void carryOutAlone(Site site, ShrinkPlan plan, PageStore store, ShrinkProgress progress) {
        Booking booking = book(plan);
        try (Room.Claim _ = booking.claim()) {
            TableRewrite table = announce(site, plan, booking.schedule(), store, Map.of(), 0, progress);
            rewrite(site, List.of(table), booking.schedule().sideBySide(), 0);
        }
    }

    private static TableRewrite announce(
            Site site,
            ShrinkPlan plan,
            Schedule schedule,
            PageStore store,
            Map<Integer, RewriteStats> written,
            int maxHelpers,
            ShrinkProgress progress) {
        RelationFile heap = plan.table.file();
        store.announceRewrite(heap);
        Intent intent = new Intent(
                heap, store.rewriteLsn(heap), schedule.stageBlocks(), plan.columns, plan.indexPlans, plan.map);
        return new TableRewrite(
                site, intent, IntentFile.of(site, heap), schedule.indexOrder(), written, maxHelpers, progress);
    }

    private static void rewrite(Site site, List<TableRewrite> tables, boolean sideBySide, int maxHelpers) {
        TableRewrite.begin(site, tables);
        TableRewrite.finishHeaps(site, tables);
        TableRewrite.finishIndexes(site, tables, sideBySide, maxHelpers);
    }

    /** Runs work whose failure leaves files behind that only recovery can put right. */
    void orLeaveToRecovery(String tables, Runnable work) {
        try {
            work.run();
        } catch (RuntimeException | OutOfMemoryError e) {
            unfinished.compareAndSet(
                    null,
                    ColdvacException.of(e).prefixed("The shrink of " + tables + " was cut off and left to recovery. "));
            throw e;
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
