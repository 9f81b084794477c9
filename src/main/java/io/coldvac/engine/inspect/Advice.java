package io.coldvac.engine.inspect;

import io.coldvac.engine.catalog.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to do about one table: the mildest thing that wins back its waste.
 *
 * @param vacuumFlags null if {@code coldvac vacuum} cannot do it
 */
record Advice(String name, List<String> sql, @Nullable List<String> vacuumFlags) {
    /** Less waste is not worth a rewrite, since a table in use soon has as much again. */
    private static final double REWRITE_SHARE = 0.3;

    private static final long REWRITE_BYTES = 1 << 20;
    /** Autovacuum's default threshold, with the scale factor that is usual for large tables. */
    private static final int VACUUM_ROWS = 50;

    private static final double VACUUM_SHARE = 0.05;
    /** The defaults of autovacuum_freeze_max_age and autovacuum_multixact_freeze_max_age. */
    private static final int FREEZE_XID_AGE = 200_000_000;

    private static final int FREEZE_MULTIXACT_AGE = 400_000_000;

    /** {@code heaps} are a table and its TOAST table, which a rewrite would pack into {@code packedBytes}. */
    static Advice of(List<Measured> heaps, long packedBytes, boolean minimalWal) {
        Table table = heaps.getFirst().table();
        String name = table.qualifiedName();
        long vacuumed = heaps.stream()
                .mapToLong(heap -> heap.vacuumedBytes() + (heap.table().isToast() ? heap.indexBytes() : 0))
                .sum();
        if (isWorthRewriting(vacuumed, packedBytes)) {
            List<String> flags =
                    table.file().logged() && !minimalWal ? List.of("--full", "--wal", "none") : List.of("--full");
            return new Advice(
                    "full", List.of("VACUUM FULL " + name), heaps.getFirst().shrinkable() ? flags : null);
        }
        if (heaps.stream().map(Measured::figures).anyMatch(Advice::isOld)) {
            return new Advice("vacuum", List.of("VACUUM (FREEZE) " + name), List.of("--freeze"));
        }
        if (heaps.stream().anyMatch(Advice::needsVacuum)) {
            return new Advice("vacuum", List.of("VACUUM " + name), List.of());
        }
        List<String> reindex = heaps.getFirst().indexes().stream()
                .filter(index -> isWorthRewriting(index.bytes(), index.packedBytes()))
                .map(index -> "REINDEX INDEX " + index.name())
                .toList();
        return new Advice(reindex.isEmpty() ? "nothing" : "reindex", reindex, null);
    }

    private static boolean isWorthRewriting(long bytes, long packedBytes) {
        return bytes - packedBytes >= Math.max(REWRITE_BYTES, REWRITE_SHARE * bytes);
    }

    private static boolean isOld(TableFigures heap) {
        return heap.xidAge() > FREEZE_XID_AGE || heap.multiXactAge() > FREEZE_MULTIXACT_AGE;
    }

    private static boolean needsVacuum(Measured heap) {
        TableFigures figures = heap.figures();
        long removable = figures.deadTupleCount() - figures.deadTuplesHeldBack() + figures.deadItems();
        return removable > VACUUM_ROWS + VACUUM_SHARE * figures.tupleCount()
                || (heap.table().booleanOption("vacuum_truncate", true)
                        && isWorthRewriting(figures.tableLen(), heap.vacuumedBytes()));
    }
}
