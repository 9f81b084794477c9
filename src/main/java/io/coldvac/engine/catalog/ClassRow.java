package io.coldvac.engine.catalog;

import io.coldvac.engine.catalog.row.CatalogRow;
import io.coldvac.engine.format.CorruptPageException;
import io.coldvac.engine.name.NameEncoding;
import java.util.Comparator;
import java.util.Map;

/**
 * A visible row of pg_class.
 *
 * @param block where it was found, for messages
 * @param fileNumber 0 if the relation has no files or is found through the relation map
 * @param tablespace 0 for the database's own
 */
public record ClassRow(
        int block,
        int oid,
        String name,
        int namespace,
        char kind,
        char persistence,
        boolean shared,
        int accessMethod,
        int fileNumber,
        int tablespace,
        int pages,
        float tuples,
        int allVisible,
        int allFrozen,
        int toastOid,
        int frozenXid,
        int minMultiXact,
        Map<String, String> options) {
    static final Comparator<ClassRow> BY_OID = (a, b) -> Integer.compareUnsigned(a.oid, b.oid);

    static ClassRow parse(CatalogRow row, ClassLayout layout, NameEncoding encoding) {
        layout.requireKnownColumns(row);
        char kind = (char) row.u8(layout.kind());
        char persistence = (char) row.u8(layout.persistence());
        if ("riStvmcfpI".indexOf(kind) < 0 || "put".indexOf(persistence) < 0) {
            throw new CorruptPageException(
                    "relation " + Integer.toUnsignedString(row.i32(0)) + " has an unknown kind or persistence");
        }
        return new ClassRow(
                row.block(),
                row.i32(0),
                row.name(ClassLayout.NAME, encoding),
                row.i32(ClassLayout.NAMESPACE),
                kind,
                persistence,
                row.bool(layout.shared()),
                row.i32(ClassLayout.ACCESS_METHOD),
                row.i32(ClassLayout.FILE_NUMBER),
                row.i32(ClassLayout.TABLESPACE),
                row.i32(ClassLayout.PAGES),
                Float.intBitsToFloat(row.i32(ClassLayout.TUPLES)),
                row.i32(ClassLayout.ALL_VISIBLE),
                layout.hasAllFrozen() ? row.i32(ClassLayout.ALL_FROZEN) : 0,
                row.i32(layout.toastOid()),
                row.i32(layout.frozenXid()),
                row.i32(layout.minMultiXact()),
                layout.options(row, encoding));
    }

    /** Whether relations of this kind store rows, and so have a relfrozenxid. */
    public static boolean holdsRows(int kind) {
        return kind == 'r' || kind == 'm' || kind == 't';
    }

    boolean holdsRows() {
        return holdsRows(kind);
    }

    boolean isIndex() {
        return kind == 'i' || kind == 'I';
    }

    boolean isTemporary() {
        return persistence == 't';
    }
}
