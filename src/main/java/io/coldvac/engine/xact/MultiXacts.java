package io.coldvac.engine.xact;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.CorruptPageException;
import io.coldvac.engine.format.Feature;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.Xids;
import io.coldvac.engine.io.SmallFiles;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ClusterLayout;
import java.nio.ByteBuffer;

/**
 * Reads pg_multixact. The offsets files say where each multixact's members start; they end where the next one's start.
 * Members come in groups of four: four status bytes, then four transaction ids. Multixact ids wrap at 2^32,
 * and so do offsets unless they are wide.
 */
final class MultiXacts {
    private static final int GROUP_BYTES = 20;
    private static final int MEMBERS_PER_PAGE = Page.BYTES / GROUP_BYTES * 4;
    private static final int NO_KEY_UPDATE = 4;
    private static final int UPDATE = 5;

    /** Four lock modes for each of the most backends that a server can have. */
    private static final int MAX_MEMBERS = 1 << 20;

    private final ControlFile control;
    private final int oldest;
    private final int offsetBytes;
    private final int offsetsPerPage;
    private final StatusPages offsets;
    private final StatusPages members;

    MultiXacts(Storage storage, ClusterLayout layout, ControlFile control, int cacheSlots) {
        this.control = control;
        oldest = control.limits().oldestMultiXact();
        boolean wide = control.version().has(Feature.WIDE_MULTIXACT_OFFSETS);
        offsetBytes = wide ? Long.BYTES : Integer.BYTES;
        offsetsPerPage = Page.BYTES / offsetBytes;
        int memberNames = wide ? StatusPages.LONG_NAMES : StatusPages.SHORT_NAMES;
        offsets = new StatusPages(storage, layout, "pg_multixact/offsets", StatusPages.SHORT_NAMES, cacheSlots);
        members = new StatusPages(storage, layout, "pg_multixact/members", memberNames, cacheSlots);
    }

    int updater(int multiXact) {
        int next = control.nextMultiXact();
        if (multiXact == 0 || Xids.multiXactPrecedes(multiXact, oldest) || !Xids.multiXactPrecedes(multiXact, next)) {
            throw new CorruptPageException("a row names multixact " + Xids.toString(multiXact)
                    + ", but the cluster has only those from " + Xids.toString(oldest) + " to before "
                    + Xids.toString(next));
        }
        int following = multiXact == -1 && next != 0 ? 1 : multiXact + 1;
        long start = start(multiXact);
        long count = wrap((following == next ? control.nextMultiXactOffset() : start(following)) - start);
        if (count < 1 || count > MAX_MEMBERS) {
            throw damaged(offsets, offsetPage(multiXact), multiXact, "an impossible number of members");
        }
        int updater = Xids.INVALID;
        for (int i = 0; i < count; i++) {
            long member = wrap(start + i);
            long pageNumber = Long.divideUnsigned(member, MEMBERS_PER_PAGE);
            ByteBuffer page = members.page(pageNumber);
            int place = (int) Long.remainderUnsigned(member, MEMBERS_PER_PAGE);
            int group = place / 4 * GROUP_BYTES;
            int status = Byte.toUnsignedInt(page.get(group + (place & 3)));
            int xid = page.getInt(group + 4 + 4 * (place & 3));
            // The server never starts a multixact at offset 0, so that slot can be a gap at the end of the one before.
            if (member == 0 && xid == Xids.INVALID) {
                continue;
            }
            boolean updates = status >= NO_KEY_UPDATE;
            if (status > UPDATE || !Xids.isNormal(xid) || (updates && updater != Xids.INVALID)) {
                throw damaged(members, pageNumber, multiXact, "an impossible member");
            }
            if (updates) {
                updater = xid;
            }
        }
        return updater;
    }

    long membersInUse() {
        return oldest == control.nextMultiXact() || control.nextMultiXactOffset() == 0
                ? 0
                : wrap(control.nextMultiXactOffset() - start(oldest));
    }

    double memberSpace() {
        return Math.pow(2, offsetBytes * Byte.SIZE);
    }

    private long wrap(long offset) {
        return offsetBytes == Long.BYTES ? offset : Integer.toUnsignedLong((int) offset);
    }

    private long start(int multiXact) {
        int page = offsetPage(multiXact);
        ByteBuffer bytes = offsets.page(page);
        int at = (multiXact & (offsetsPerPage - 1)) * offsetBytes;
        long offset = offsetBytes == Long.BYTES ? bytes.getLong(at) : Integer.toUnsignedLong(bytes.getInt(at));
        if (offset == 0) {
            throw damaged(offsets, page, multiXact, "no offset");
        }
        return offset;
    }

    private int offsetPage(int multiXact) {
        return Integer.divideUnsigned(multiXact, offsetsPerPage);
    }

    private static ColdvacException damaged(StatusPages pages, long page, int multiXact, String what) {
        return SmallFiles.damaged(
                ErrorCode.CORRUPT_FILE, pages.file(page), "gives multixact " + Xids.toString(multiXact) + " " + what);
    }
}
