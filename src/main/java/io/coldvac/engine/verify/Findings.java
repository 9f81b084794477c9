package io.coldvac.engine.verify;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Collects findings from any thread. It keeps the first few by place, so the list is the same however they arrive. */
final class Findings {
    static final int MOST_PER_RELATION = 50;
    static final int MOST_IN_ALL = 1000;

    private static final Comparator<Finding> BY_PLACE = Comparator.comparing(
                    (Finding f) -> Objects.toString(f.database(), ""))
            .thenComparing(f -> Objects.toString(f.relation(), ""))
            .thenComparingLong(f -> Objects.requireNonNullElse(f.block(), -1L))
            .thenComparingInt(f -> Objects.requireNonNullElse(f.item(), 0))
            .thenComparing(Finding::message);

    private final TreeSet<Finding> kept = new TreeSet<>(BY_PLACE);
    private final SortedMap<Finding, Long> unlistedByRelation = new TreeMap<>(BY_PLACE);
    private long count;

    /** Records damage as what its code says it is. Any other error is not the cluster's fault, and is thrown. */
    void add(@Nullable String database, ColdvacException damage) {
        Finding.Type type = switch (damage.code()) {
            case CHECKSUM_MISMATCH -> Finding.Type.CHECKSUM;
            case CORRUPT_PAGE -> Finding.Type.PAGE_STRUCTURE;
            case CORRUPT_CATALOG -> Finding.Type.CATALOG;
            case TRANSACTION_STATUS_MISSING -> Finding.Type.TRANSACTION_ID;
            default -> Finding.Type.FILE;
        };
        add(type, database, damage, null);
    }

    void add(Finding.Type type, @Nullable String database, ColdvacException damage, @Nullable Integer item) {
        if (damage.code().kind() != ErrorCode.Kind.DAMAGED) {
            throw damage;
        }
        add(new Finding(type, database, damage.relation(), damage.file(), damage.block(), item, damage.getMessage()));
    }

    synchronized void add(Finding finding) {
        // A metapage is read by itself and again in the scan, and is still one fault.
        count += kept.add(finding) ? 1 : 0;
        NavigableSet<Finding> same = kept.subSet(bound(finding, -2), true, bound(finding, Long.MAX_VALUE), true);
        if (same.size() > MOST_PER_RELATION) {
            leaveOut(same.removeLast());
        }
        if (kept.size() > MOST_IN_ALL) {
            leaveOut(kept.removeLast());
        }
    }

    private void leaveOut(Finding finding) {
        unlistedByRelation.merge(bound(finding, 0), 1L, Long::sum);
    }

    private static Finding bound(Finding of, long block) {
        return new Finding(of.type(), of.database(), of.relation(), null, block, null, "");
    }

    synchronized long count() {
        return count;
    }

    synchronized List<VerifyResult.Unlisted> unlisted() {
        return unlistedByRelation.entrySet().stream()
                .map(cut -> new VerifyResult.Unlisted(
                        cut.getKey().database(), cut.getKey().relation(), cut.getValue()))
                .toList();
    }

    synchronized List<Finding> list() {
        return List.copyOf(kept);
    }
}
