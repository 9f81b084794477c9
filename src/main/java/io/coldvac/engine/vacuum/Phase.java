package io.coldvac.engine.vacuum;

import java.util.EnumSet;
import java.util.List;

/** The phases of {@code pg_stat_progress_vacuum}, and those that only a shrink has. */
public enum Phase {
    INITIALIZING("initializing"),
    SCANNING_HEAP("scanning heap"),
    VACUUMING_INDEXES("vacuuming indexes"),
    VACUUMING_HEAP("vacuuming heap"),
    CLEANING_UP_INDEXES("cleaning up indexes"),
    TRUNCATING_HEAP("truncating heap"),
    FINAL_CLEANUP("performing final cleanup"),
    MEASURING_INDEXES("measuring indexes"),
    MOVING_ROWS("moving rows"),
    REWRITING_INDEXES("rewriting indexes");

    /** Those of a plain vacuum, in order. */
    public static final List<Phase> OF_VACUUM = List.copyOf(EnumSet.range(INITIALIZING, FINAL_CLEANUP));

    private final String label;

    Phase(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }
}
