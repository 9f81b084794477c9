package io.coldvac.engine.vacuum;

/** The phases of {@code pg_stat_progress_vacuum}. */
public enum Phase {
    INITIALIZING("initializing"),
    SCANNING_HEAP("scanning heap"),
    VACUUMING_INDEXES("vacuuming indexes"),
    VACUUMING_HEAP("vacuuming heap"),
    CLEANING_UP_INDEXES("cleaning up indexes"),
    TRUNCATING_HEAP("truncating heap"),
    FINAL_CLEANUP("performing final cleanup");

    private final String label;

    Phase(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }
}
