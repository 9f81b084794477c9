package io.coldvac.engine.inspect;

import io.coldvac.engine.catalog.Table;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToLongFunction;

/** Puts each TOAST table under its owner's name, and the table that would give back most first. */
final class BloatRanking {
    private record Key(int database, int table) {}

    private BloatRanking() {}

    static List<Bloat> of(List<Measured> heaps, boolean minimalWal) {
        Map<Key, List<Measured>> byOwner = new HashMap<>();
        for (Measured heap : heaps) {
            Table table = heap.table();
            List<Measured> owner = byOwner.get(new Key(table.database().oid(), table.ownerOid()));
            if (owner == null) {
                byOwner.put(new Key(table.database().oid(), table.oid()), new ArrayList<>(List.of(heap)));
            } else {
                owner.add(heap);
            }
        }
        return byOwner.values().stream()
                .map(together -> row(together, minimalWal))
                .sorted(Comparator.comparingLong(Bloat::reclaimableBytes)
                        .thenComparingLong(Bloat::bytes)
                        .reversed()
                        .thenComparing(Bloat::database)
                        .thenComparing(Bloat::name))
                .toList();
    }

    private static Bloat row(List<Measured> heaps, boolean minimalWal) {
        Measured own = heaps.getFirst();
        long toastBytes = 0;
        long toastPackedBytes = 0;
        for (Measured toast : heaps.subList(1, heaps.size())) {
            toastBytes = toast.bytes() + toast.indexBytes();
            toastPackedBytes =
                    Objects.requireNonNullElse(own.toastPackedBytes(), toast.packedBytes() + toast.indexPackedBytes());
        }
        long bytes = own.bytes() + toastBytes + own.indexBytes();
        long packedBytes = own.packedBytes() + toastPackedBytes + own.indexPackedBytes();
        Advice advice = Advice.of(heaps, own.packedBytes() + toastPackedBytes, minimalWal);
        TableFigures first = own.figures();
        TableFigures last = heaps.getLast().figures();
        return new Bloat(
                first.database(),
                first.name(),
                bytes,
                packedBytes,
                Math.max(0, bytes - packedBytes),
                advice.name(),
                advice.sql(),
                advice.vacuumFlags(),
                own.bytes(),
                own.packedBytes(),
                toastBytes,
                toastPackedBytes,
                own.indexBytes(),
                own.indexPackedBytes(),
                first.tupleCount(),
                sum(heaps, TableFigures::deadTupleCount),
                sum(heaps, TableFigures::deadTupleLen),
                sum(heaps, TableFigures::deadItems),
                sum(heaps, TableFigures::freeSpace),
                Math.max(first.xidAge(), last.xidAge()),
                Math.max(first.multiXactAge(), last.multiXactAge()),
                own.indexes());
    }

    private static long sum(List<Measured> heaps, ToLongFunction<TableFigures> figure) {
        return heaps.stream().map(Measured::figures).mapToLong(figure).sum();
    }
}
