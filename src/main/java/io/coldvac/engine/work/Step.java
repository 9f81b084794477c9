package io.coldvac.engine.work;

/** A long part of a job that belongs to no table, and whose end cannot be foreseen. */
public enum Step {
    /** The survey for pages from the cluster's future. */
    CHECKING_FILES("checking files"),
    ANALYZING("analyzing");

    private final String label;

    Step(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }
}
