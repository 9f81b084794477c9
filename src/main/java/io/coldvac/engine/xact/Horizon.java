package io.coldvac.engine.xact;

import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.Xids;
import io.coldvac.engine.relation.TableRef;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * The oldest transaction whose view of the data somebody may still ask for. It limits pruning, freezing and the
 * visibility map alike. With the server stopped, only slots and a setting can hold it behind the next transaction id.
 */
public final class Horizon {
    private final List<ReplicationSlot> slots;
    private final List<Hold> holds = new ArrayList<>();
    private final int dataXid;
    private final int catalogXid;

    /**
     * One reason why old row versions are kept.
     *
     * @param holder such as {@code replication slot standby_1}
     * @param age how many transactions lie between {@code xid} and the next one
     * @param catalogsOnly whether ordinary tables are free of it
     */
    public record Hold(String holder, int xid, int age, boolean catalogsOnly) {
        @Override
        public String toString() {
            return holder + " holds " + (catalogsOnly ? "the catalogs' horizon" : "the horizon") + " at transaction "
                    + Xids.toString(xid) + " (age " + age + ")";
        }
    }

    public Horizon(ControlFile control, List<ReplicationSlot> slots, long deferCleanupAge) {
        this.slots = List.copyOf(slots);
        int next = control.nextXid();
        int deferred = (int) Math.min(deferCleanupAge, control.nextFullXid() - Xids.FIRST_NORMAL);
        hold("vacuum_defer_cleanup_age", Xids.minus(next, Math.max(0, deferred)), next, false);
        for (ReplicationSlot slot : slots) {
            if (!slot.invalidated()) {
                hold("replication slot " + slot.name(), slot.xmin(), next, false);
                hold("replication slot " + slot.name(), slot.catalogXmin(), next, true);
            }
        }
        holds.sort(Comparator.comparingInt(Hold::age).reversed());
        catalogXid = holds.isEmpty() ? next : holds.getFirst().xid();
        dataXid = holds.stream()
                .filter(hold -> !hold.catalogsOnly())
                .map(Hold::xid)
                .findFirst()
                .orElse(next);
    }

    private void hold(String holder, int xid, int next, boolean catalogsOnly) {
        if (Xids.isNormal(xid) && Xids.precedes(xid, next)) {
            holds.add(new Hold(holder, xid, Xids.age(xid, next), catalogsOnly));
        }
    }

    /** Row versions deleted by a transaction before this one may go. */
    public int xidFor(TableRef table) {
        return table.decoded() ? catalogXid : dataXid;
    }

    /** The horizon of ordinary tables. */
    public int dataXid() {
        return dataXid;
    }

    /** The horizon of what logical decoding reads. Never newer than {@link #dataXid}. */
    public int catalogXid() {
        return catalogXid;
    }

    /** What holds it back, the oldest first. */
    public List<Hold> holds() {
        return Collections.unmodifiableList(holds);
    }

    /** Every slot, whether or not it holds anything back. */
    public List<ReplicationSlot> slots() {
        return slots;
    }
}
