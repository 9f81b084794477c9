package io.coldvac.engine.admission;

/** What kind of directory admission found. Only {@link #STOPPED} can be usable, and it too may have blockers. */
public enum ClusterState {
    /** A primary that was shut down cleanly. */
    STOPPED,
    /** A server on this machine is using the directory. */
    RUNNING,
    /** It needs crash recovery: the server died, or the files were copied while it ran. */
    CRASHED,
    /** The output of pg_basebackup or another online backup, not yet recovered. */
    BASE_BACKUP,
    /** A standby, or a cluster set up for archive recovery. */
    STANDBY,
    /** A coldvac job is at work here, or died here. */
    FENCED,
    /** Another PostgreSQL version, block size or byte order. */
    UNSUPPORTED,
    /** No data directory, or one without a readable control file. */
    NOT_A_CLUSTER
}
