package io.coldvac.engine.wal;

import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.Xids;

/**
 * A place between two records, with all that is needed to go on from there.
 *
 * @param lastRecord the start of the record before
 * @param end the aligned end of that record
 * @param usedXid whether a record up to here has taken the cluster's next transaction id
 */
record WalPosition(long lastRecord, long end, boolean usedXid) {
    /** The place after the checkpoint that the control file names. */
    static WalPosition afterCheckpoint(WalLayout layout, ControlFile control) {
        long start = control.checkpointLsn();
        return new WalPosition(start, layout.recordEnd(start, ShutdownCheckpoint.recordBytes(control)), false);
    }

    WalPosition after(long recordStart, long recordEnd, int xid) {
        return new WalPosition(recordStart, recordEnd, usedXid || xid != Xids.INVALID);
    }
}
