package io.coldvac.engine.custody;

/** Whether changes to logged tables go into WAL. */
public enum WalMode {
    FULL,
    /** Standbys, archive recovery and incremental backups stop at the job. {@link FollowerPlan} has the exceptions. */
    NONE
}
