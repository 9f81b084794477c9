package io.coldvac.service.job.policy;

import static java.util.Objects.requireNonNull;

import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.catalog.Selection;
import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.custody.Custody;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.inspect.DeadTupleSampler;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.engine.options.JobOptions;
import io.coldvac.engine.options.OptionParser;
import io.coldvac.engine.page.PageStore;
import io.coldvac.engine.vacuum.DeadItemOutlook;
import io.coldvac.engine.vacuum.request.VacuumOptions;
import io.coldvac.engine.work.WorkControl;
import io.coldvac.service.job.policy.Decision.Reason;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides on the tables of one cluster. */
final class Judge {
    private final Cluster cluster;
    private final PageStore store;
    private final Policy policy;
    private final VacuumOptions options;
    private final Thresholds defaults;
    private final List<ColdvacException> failures = new ArrayList<>();

    private record Verdict(Reason reason, String explanation, double urgency, Decision.@Nullable Sample sample) {}

    private Judge(Cluster cluster, PageStore store, Policy policy, VacuumOptions options) {
        this.cluster = cluster;
        this.store = store;
        this.policy = policy;
        this.options = options;
        defaults = Thresholds.of(policy, cluster.settings());
    }

    /** Reads a sample of every table of a database, or of the image. It writes nothing. */
    static Plan plan(
            Storage storage, ClusterLocation location, @Nullable String database, Policy policy, WorkControl control) {
        try (Custody custody = Custody.shared(storage, location)) {
            Cluster cluster = custody.admit().cluster();
            JobOptions options = OptionParser.parse(policy.options());
            Selection selection =
                    cluster.select(database, List.of(), options.vacuum().processToast());
            try (PageStore store = PageStore.readOnly(
                    storage, cluster.control(), options.vacuum().scan(), control)) {
                return new Judge(cluster, store, policy, options.vacuum()).judge(selection, control);
            }
        }
    }

    private Plan judge(Selection selection, WorkControl control) {
        failures.addAll(selection.failures());
        List<Decision> decisions = new ArrayList<>();
        List<Table> chosen = new ArrayList<>();
        Table owner = null;
        for (Table table : selection.tables()) {
            control.checkCancelled();
            // A TOAST table follows its owner in a selection, and takes the owner's reloptions if it has none.
            boolean inherits = table.options().isEmpty() && owner != null && owner.oid() == table.ownerOid();
            decisions.add(decide(table, defaults.overriddenBy(inherits ? requireNonNull(owner) : table)));
            if (decisions.getLast().chosen()) {
                chosen.add(table);
            }
            owner = table;
        }
        decisions.sort(Decision.BY_URGENCY);
        return new Plan(decisions, selection.warnings(), failures, Workers.of(cluster, chosen));
    }

    private Decision decide(Table table, Thresholds limits) {
        int xidAge = cluster.control().nextXid() - table.frozenXid();
        int multiXactAge = table.minMultiXact() == 0 ? 0 : cluster.control().nextMultiXact() - table.minMultiXact();
        Optional<Verdict> tooOld = Stream.of(
                        byAge(Reason.XID_AGE, "relfrozenxid", xidAge, limits.freezeMaxAge()),
                        byAge(Reason.MULTIXACT_AGE, "relminmxid", multiXactAge, limits.multiXactFreezeMaxAge()))
                .filter(age -> age.urgency() > 1)
                .max(Comparator.comparingDouble(Verdict::urgency));
        Verdict verdict = tooOld.isPresent() ? tooOld.get() : byDeadTuples(table, limits);
        return new Decision(
                table.database().name(),
                table.qualifiedName(),
                Integer.toUnsignedLong(table.oid()),
                verdict.reason().isAge() || verdict.reason() == Reason.DEAD_TUPLES,
                verdict.reason(),
                verdict.explanation(),
                verdict.urgency(),
                xidAge,
                limits.freezeMaxAge(),
                multiXactAge,
                limits.multiXactFreezeMaxAge(),
                verdict.sample());
    }

    private static Verdict byAge(Reason reason, String column, int age, long limit) {
        String explanation = "The age of " + column + " is " + age + ", over the limit of " + limit + ".";
        return new Verdict(reason, explanation, (double) age / (double) Math.max(1, limit), null);
    }

    private Verdict byDeadTuples(Table table, Thresholds limits) {
        if (!limits.enabled()) {
            return new Verdict(
                    Reason.DISABLED, "autovacuum_enabled is off, and the ages are within their limits.", 0, null);
        }
        DeadTupleSampler.Estimate found;
        try {
            found = DeadTupleSampler.estimate(store, cluster, table, policy.sampleBlocks());
        } catch (ColdvacException e) {
            if (e.code().kind() != ErrorCode.Kind.DAMAGED) {
                throw e;
            }
            failures.add(e);
            return new Verdict(Reason.UNREADABLE, e.getMessage(), 0, null);
        }
        // Where reltuples is unknown, a running server would have analyzed the table long before vacuuming it.
        long tuples = table.tuples() < 0 ? found.liveTuples() + found.deadTuples() : (long) table.tuples();
        long threshold = limits.deadTuples((double) tuples);
        // What a job has had to leave, the next would leave again.
        long staying = DeadItemOutlook.wouldBeFreed(store, cluster, table, options, found.deadPageShare())
                ? 0
                : found.deadItems();
        long dead = found.deadTuples() - staying;
        boolean due = dead > threshold;
        String explanation = (found.sampledPages() < found.pages() ? "About " : "") + dead
                + " dead tuples, " + (due ? "over" : "not over") + " the threshold of " + threshold + " for " + tuples
                + (due ? " tuples." : " tuples, and the ages are within their limits.")
                + (staying > 0
                        ? " A vacuum would not free its " + staying + " dead line pointers, so they do not count."
                        : "");
        return new Verdict(
                due ? Reason.DEAD_TUPLES : Reason.BELOW_THRESHOLDS,
                explanation,
                (double) dead / (double) Math.max(1, threshold),
                new Decision.Sample(found.pages(), found.sampledPages(), found.liveTuples(), dead, threshold));
    }
}
