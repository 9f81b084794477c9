package io.coldvac.service.job.policy;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Comparator;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Why a table is or is not to be vacuumed.
 *
 * @param urgency how many times over its limit the table is, by the measure that {@code reason} names
 * @param sample null where the table's dead tuples did not matter or could not be counted
 */
public record Decision(
        String database,
        String table,
        long oid,
        boolean chosen,
        Reason reason,
        String explanation,
        double urgency,
        int xidAge,
        long freezeMaxAge,
        int multixactAge,
        long multixactFreezeMaxAge,
        @Nullable Sample sample) {

    /** Most urgent first. Age outranks any amount of bloat, since it ends in an outage. */
    static final Comparator<Decision> BY_URGENCY = Comparator.comparing((Decision decision) -> !decision.chosen())
            .thenComparing(decision -> !decision.reason().isAge())
            .thenComparingDouble(decision -> -decision.urgency());

    /** The rule that decided. */
    public enum Reason {
        XID_AGE,
        MULTIXACT_AGE,
        DEAD_TUPLES,
        BELOW_THRESHOLDS,
        DISABLED,
        UNREADABLE;

        boolean isAge() {
            return this == XID_AGE || this == MULTIXACT_AGE;
        }

        @JsonValue
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** The tuples are estimates for the whole table. Dead ones that a replication slot holds back do not count. */
    public record Sample(int pages, int sampledPages, long liveTuples, long deadTuples, long deadTupleThreshold) {}
}
