package io.coldvac.engine.vacuum;

import io.coldvac.engine.custody.Admitted;
import io.coldvac.engine.custody.FollowerPlan;
import io.coldvac.engine.format.FrozenLimits;
import io.coldvac.engine.format.Xids;
import io.coldvac.engine.xact.Horizon;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The warnings about a job's cluster as a whole, which come before those about its tables. */
final class JobWarnings {
    private JobWarnings() {}

    static List<String> before(Admitted admitted, FollowerPlan followers) {
        List<String> warnings = new ArrayList<>();
        if (admitted.recovered()) {
            warnings.add("An earlier job had been cut off. Its writes were recovered first.");
        }
        warnings.addAll(admitted.warnings());
        warnings.addAll(admitted.cluster().settings().warnings());
        for (Horizon.Hold hold : admitted.cluster().horizon().holds()) {
            if (hold.age() > TablePlan.FREEZE_MAX_AGE) {
                warnings.add("The cutoff for removing and freezing tuples is far in the past: " + hold
                        + ". If that is no longer needed, drop it and run the job again.");
            }
        }
        warnings.addAll(followers.warnings());
        return warnings;
    }

    /** If the limits move by as much as would have forced an autovacuum. */
    static Optional<String> ofLimits(FrozenLimits before, FrozenLimits after, FollowerPlan followers) {
        if (Xids.age(before.oldestXid(), after.oldestXid()) <= TablePlan.FREEZE_MAX_AGE
                && Xids.age(before.oldestMultiXact(), after.oldestMultiXact()) <= TablePlan.MULTIXACT_FREEZE_MAX_AGE) {
            return Optional.empty();
        }
        return Optional.of(
                "The cluster's oldest ids have advanced. Run VACUUM pg_am once after you start it: that trims pg_xact"
                        + (followers.fate() != FollowerPlan.Fate.UNTOLD
                                ? "."
                                : ", and without WAL it may be needed to lift a wraparound stop."));
    }
}
