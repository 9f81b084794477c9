package io.coldvac.engine.custody;

import io.coldvac.engine.admission.Consistency;
import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.catalog.Selection;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.fence.Fence;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.page.PageStore;
import io.coldvac.engine.settings.Settings;
import io.coldvac.engine.wal.PageRecords;
import io.coldvac.engine.wal.WalPreconditions;
import io.coldvac.engine.wal.WalWriter;
import io.coldvac.engine.wal.record.WalCompression;
import io.coldvac.engine.work.IoSummary;
import io.coldvac.engine.work.WorkControl;
import java.nio.file.Path;

/** A piece of work that has passed the consistency check and has a plan for the followers, to be run dry or for real. */
public final class CheckedWork {
    private static final String COMPRESSION = "wal_compression";

    private final Storage storage;
    private final Cluster cluster;
    private final Work work;
    private final Work.Footprint footprint;
    private final FollowerPlan followers;

    private CheckedWork(Storage storage, Cluster cluster, Work work) {
        this.storage = storage;
        this.cluster = cluster;
        this.work = work;
        this.footprint = work.footprint();
        this.followers = FollowerPlan.of(storage, cluster, work.terms().wal(), footprint.loggedTables());
    }

    static CheckedWork of(Storage storage, Cluster cluster, Work work) {
        if (work.terms().ignoreInconsistency()) {
            work.select();
        } else {
            selectConsistently(storage, cluster, work);
        }
        return new CheckedWork(storage, cluster, work);
    }

    private static void selectConsistently(Storage storage, Cluster cluster, Work work) {
        WorkControl control = work.terms().control();
        Consistency.requireNoReset(storage, cluster);
        Selection selection;
        try {
            selection = work.select();
        } catch (ColdvacException e) {
            // A catalog that cannot be read may be the later file, and then that is the fault to report.
            if (e.code().kind() == ErrorCode.Kind.DAMAGED) {
                Consistency.requireNoFuturePage(storage, cluster, Selection.failed(e), control);
            }
            throw e;
        }
        try {
            Consistency.requireNoFuturePage(storage, cluster, selection, control);
        } catch (ColdvacException e) {
            if (e.code() != ErrorCode.CANCELLED || !work.reportsCancellation()) {
                throw e;
            }
        }
    }

    /** Within {@link Custody#read}: is refused as a write would be, except for lack of room, and changes nothing. */
    public static void dryRun(Storage storage, Admitted admitted, Work work) {
        Cluster cluster = admitted.cluster();
        Path data = cluster.layout().dataDirectory();
        Fence.requireRaisable(storage, data);
        CheckedWork checked = of(storage, cluster, work);
        if (checked.followers.fate() != FollowerPlan.Fate.UNTOLD) {
            WalPreconditions.check(storage, data, cluster.layout().walDirectory(), cluster.control());
        }
        checked.runDry(work);
    }

    void write(WriteSession session) {
        new RoomCheck(storage, cluster)
                .require(
                        footprint,
                        followers.logsPages(),
                        () -> work.copyToMeasure().map(this::runDry));
        PageStore store = session.openStore(followers, compression(), cluster.horizon()::xidFor);
        if (followers.logsPages()) {
            new CatchUp(storage, cluster)
                    .forecast(WalWriter.estimateBytes(footprint.forecastPages()))
                    .ifPresent(work.terms().control()::warn);
        }
        session.commit(work.run(store, followers), work::whenDurable);
    }

    /** The setting names a method, or is a boolean that stands for the oldest one. */
    private WalCompression compression() {
        Settings settings = cluster.settings();
        return settings.bool(COMPRESSION, false)
                ? WalCompression.PGLZ
                : WalCompression.named(settings.text(COMPRESSION).orElse(""));
    }

    private IoSummary runDry(Work dry) {
        Work.Terms terms = dry.terms();
        PageRecords wal = followers.logsPages() ? new PageRecords(cluster.control(), compression()) : null;
        try (PageStore store = PageStore.dryRun(storage, cluster.control(), terms.scan(), terms.control(), wal)) {
            followers.prepare(store, cluster.layout().walDirectory(), cluster.control());
            dry.run(store, followers);
        }
        return terms.control().io().summary();
    }
}
