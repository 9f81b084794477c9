package io.coldvac.engine.catalog.column;

import io.coldvac.engine.catalog.CatalogFiles;
import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.catalog.Database;
import io.coldvac.engine.catalog.row.CatalogRow;
import io.coldvac.engine.catalog.row.Varlena;
import io.coldvac.engine.format.Bytes;
import io.coldvac.engine.format.CorruptPageException;
import io.coldvac.engine.format.PgVersion;
import io.coldvac.engine.format.Pglz;
import io.coldvac.engine.relation.RelationFile;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** Reads the columns of some relations from pg_attribute. */
public final class Columns {
    private static final int PG_ATTRIBUTE = 1249;

    private static final int ARRAY_HEADER_BYTES = 20;

    /** Where attlen, attalign and attisdropped lie. attnum follows attlen, attstorage attalign, and atthasmissing is 3 before attisdropped. */
    private record Layout(int length, int alignment, int dropped, int fixedBytes, int missingColumn, int aclAlignment) {
        static Layout of(PgVersion version) {
            return switch (version) {
                case V14, V15 -> new Layout(76, 93, 101, 112, 26, 4);
                case V16 -> new Layout(72, 87, 95, 108, 26, 8);
                case V17 -> new Layout(72, 87, 95, 104, 26, 8);
                case V18, V19 -> new Layout(72, 83, 91, 100, 25, 8);
            };
        }
    }

    private Columns() {}

    /** The columns of these tables and indexes, by OID and in order, from one scan. */
    public static Map<Integer, List<Column>> read(Cluster cluster, Database database, Set<Integer> relations) {
        CatalogFiles files = cluster.files();
        RelationFile pgAttribute = cluster.catalog(database).catalog(PG_ATTRIBUTE);
        Layout layout = Layout.of(files.version());
        Map<Integer, SortedMap<Integer, Column>> found = new HashMap<>();
        files.read(scan -> {
            scan.forEachRow(pgAttribute, row -> {
                int number = number(row, files.version());
                if (number > 0 && relations.contains(row.i32(0))) {
                    Map<Integer, Column> own = found.computeIfAbsent(row.i32(0), _ -> new TreeMap<>());
                    if (own.put(number, parse(row, layout)) != null) {
                        throw new CorruptPageException("a column has a second visible row");
                    }
                }
            });
            return found;
        });
        Map<Integer, List<Column>> columns = new HashMap<>();
        for (int oid : relations) {
            SortedMap<Integer, Column> own = found.getOrDefault(oid, new TreeMap<>());
            if (!own.isEmpty() && own.lastKey() != own.size()) {
                throw files.corrupt(
                        pgAttribute, 0, "a column of relation " + Integer.toUnsignedString(oid) + " has no row");
            }
            columns.put(oid, List.copyOf(own.values()));
        }
        return columns;
    }

    /** attnum of a row of pg_attribute. */
    static int number(CatalogRow row, PgVersion version) {
        return row.i32(Layout.of(version).length()) >> Short.SIZE;
    }

    private static Column parse(CatalogRow row, Layout layout) {
        int length = (short) row.i32(layout.length());
        int alignment = "csid".indexOf(row.u8(layout.alignment()));
        if (alignment < 0 || length == 0 || length < Column.C_STRING) {
            throw new CorruptPageException("a column has an impossible length or alignment");
        }
        Column.Storage storage = switch (row.u8(layout.alignment() + 1)) {
            case 'e' -> Column.Storage.EXTERNAL;
            case 'x' -> Column.Storage.EXTENDED;
            case 'm' -> Column.Storage.MAIN;
            default -> Column.Storage.PLAIN;
        };
        int missingBytes = 0;
        int missingCompressedBytes = 0;
        if (row.bool(layout.dropped() - 3) && length > 0) {
            missingBytes = length;
        } else if (row.bool(layout.dropped() - 3)) {
            byte[] content = missingContent(row, layout);
            // The header shrinks to one byte in a row if the value is short.
            missingBytes = content.length + (content.length < Byte.MAX_VALUE ? 1 : Integer.BYTES);
            missingCompressedBytes = new Pglz().valueBytes(content);
        }
        return new Column(
                length, 1 << alignment, row.bool(layout.dropped()), storage, missingBytes, missingCompressedBytes);
    }

    /** attmissingval is an array of one element. It lies behind the column's privileges and its two lists of options. */
    private static byte[] missingContent(CatalogRow row, Layout layout) {
        int column = layout.missingColumn();
        // From 17 on, attstattarget follows the fixed columns and may be null.
        boolean hasTarget = layout.fixedBytes() < 108 && !row.isNull(column - 4);
        int at = layout.fixedBytes() + (hasTarget ? Short.BYTES : 0);
        Varlena columns = new Varlena(row, column - 3, at);
        columns.skip(layout.aclAlignment());
        columns.skip(Integer.BYTES);
        columns.skip(Integer.BYTES);
        byte[] array = columns.next(Long.BYTES);
        int start = ARRAY_HEADER_BYTES + Integer.BYTES;
        if (array.length < start) {
            return new byte[0];
        }
        int stored = MemorySegment.ofArray(array).get(Bytes.I32, ARRAY_HEADER_BYTES) >>> 2;
        return Arrays.copyOfRange(array, start, Math.clamp(ARRAY_HEADER_BYTES + stored, start, array.length));
    }
}
