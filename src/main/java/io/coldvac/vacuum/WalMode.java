package io.coldvac.vacuum;

/** Whether changes to logged tables go into WAL. */
public enum WalMode {
    FULL,
    /** The caller's word that no standby, archive or incremental backup continues from this image. */
    NONE
}
