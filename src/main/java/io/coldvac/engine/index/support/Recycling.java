package io.coldvac.engine.index.support;

import io.coldvac.engine.format.Xids;
import io.coldvac.engine.index.IndexContext;

/**
 * The XID on a deleted page, which keeps the page from being reused while a scan could still be on its way to it.
 *
 * @param horizon a page with an XID before this one goes into the free space map; the server tests it again on reuse
 * @param stamp the full XID for pages deleted now
 */
public record Recycling(long horizon, long nextFullXid, long stamp) {
    /**
     * No scan is running on a stopped server, nor on a standby while it replays a locked table, so the last XID used
     * will do. With that the first transaction after the start can reuse the page. Only catalogs are replayed without
     * a lock; their pages get the next XID, so that a reuse cancels every snapshot taken during the replay.
     */
    public static Recycling of(IndexContext context) {
        long next = context.nextFullXid();
        boolean scannedDuringReplay =
                context.fork().getsLsns() && context.fork().relation().table().catalog();
        long stamp = scannedDuringReplay ? next : Xids.widen(Xids.minus((int) next, 1), next);
        long horizon = Xids.widen(context.horizonXid(), next);
        return new Recycling(horizon == next ? stamp + 1 : horizon, next, stamp);
    }

    public boolean allowsReuse(long fullXid) {
        return fullXid < horizon;
    }

    /** For pages that keep 32 bits. An XID that seems to lie in the future is from before a wraparound. */
    public boolean allowsReuseOfShort(int xid) {
        return !Xids.isNormal(xid) || allowsReuse(Xids.widen(xid, nextFullXid));
    }

    public boolean allowsReuseOfStamp() {
        return allowsReuse(stamp);
    }
}
