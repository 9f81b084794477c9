package io.coldvac.engine.catalog.update;

import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.Xids;

/** A relfrozenxid with its relminmxid, or the same pair of a database. Either is 0 where there is none. */
public record FrozenIds(int xid, int multiXact) {
    public static final FrozenIds NONE = new FrozenIds(0, 0);

    /** The ids that the cluster will hand out next, which no stored pair can exceed. */
    static FrozenIds next(ControlFile control) {
        return new FrozenIds(control.nextXid(), control.nextMultiXact() == 0 ? 1 : control.nextMultiXact());
    }

    /** The older of each. */
    FrozenIds min(FrozenIds other) {
        return new FrozenIds(
                Xids.isNormal(other.xid) && Xids.precedes(other.xid, xid) ? other.xid : xid,
                other.multiXact != 0 && Xids.multiXactPrecedes(other.multiXact, multiXact)
                        ? other.multiXact
                        : multiXact);
    }

    /** Moves each id forwards only, unless it lies in the future and so cannot be true. */
    public FrozenIds advancedTo(FrozenIds target, FrozenIds next) {
        boolean xidMoves =
                Xids.isNormal(target.xid) && (Xids.precedes(xid, target.xid) || Xids.precedes(next.xid, xid));
        boolean multiXactMoves = target.multiXact != 0
                && (Xids.multiXactPrecedes(multiXact, target.multiXact)
                        || Xids.multiXactPrecedes(next.multiXact, multiXact));
        return new FrozenIds(xidMoves ? target.xid : xid, multiXactMoves ? target.multiXact : multiXact);
    }

    boolean isAfter(FrozenIds next) {
        return Xids.precedes(next.xid, xid) || (multiXact != 0 && Xids.multiXactPrecedes(next.multiXact, multiXact));
    }
}
