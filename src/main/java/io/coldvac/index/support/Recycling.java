package io.coldvac.index.support;

import io.coldvac.format.Xids;
import io.coldvac.index.IndexContext;

/**
 * The XID on a deleted page, which keeps the page from being reused while a scan could still be on its way to it.
 *
 * @param horizon the oldest full XID that a snapshot may still see as running
 * @param stamp the full XID for pages deleted now
 */
public record Recycling(long horizon, long nextFullXid, long stamp) {
    /**
     * No scan is running on a stopped server, so the last XID used will do. With that the first transaction after the
     * start can reuse the page; it would drop a page stamped with its own XID from the free space map.
     */
    public static Recycling of(IndexContext context) {
        long next = context.nextFullXid();
        return new Recycling(Xids.widen(context.horizonXid(), next), next, Xids.widen(Xids.minus((int) next, 1), next));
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
