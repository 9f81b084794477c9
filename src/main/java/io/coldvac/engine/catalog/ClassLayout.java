package io.coldvac.engine.catalog;

import io.coldvac.engine.catalog.row.CatalogRow;
import io.coldvac.engine.catalog.row.Varlena;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.CorruptPageException;
import io.coldvac.engine.format.Feature;
import io.coldvac.engine.format.PgVersion;
import io.coldvac.engine.name.NameEncoding;
import java.util.HashMap;
import java.util.Map;

/**
 * Where pg_class keeps the columns that we read and write, counted from the first.
 *
 * @param shift how far relallfrozen, new in PostgreSQL 18, moves the columns behind it
 * @param aclAlignment an aclitem grew to 16 bytes in PostgreSQL 16
 */
public record ClassLayout(int shift, int aclAlignment) {
    static final int NAME = 4;
    static final int NAMESPACE = 68;
    static final int ACCESS_METHOD = 84;
    static final int FILE_NUMBER = 88;
    static final int TABLESPACE = 92;
    public static final int PAGES = 96;
    public static final int TUPLES = 100;
    public static final int ALL_VISIBLE = 104;
    public static final int ALL_FROZEN = 108;

    public static ClassLayout of(PgVersion version) {
        return new ClassLayout(
                version.has(Feature.ALL_FROZEN_COUNT) ? 4 : 0, version.has(Feature.WIDE_ACL_ITEMS) ? 8 : 4);
    }

    public boolean hasAllFrozen() {
        return shift != 0;
    }

    /**
     * A fork of PostgreSQL can keep the catalog version and add columns. Its rows would be misread, and the job's
     * figures written over other fields. The row that describes pg_class itself tells that from damage.
     */
    public void requireKnownColumns(CatalogRow row) {
        int known = hasAllFrozen() ? 34 : 33;
        boolean ownRow = row.i32(0) == CatalogFiles.PG_CLASS;
        int found = ownRow && row.columns() == known ? row.i32(columnCount()) & 0xFFFF : row.columns();
        if (found == known) {
            return;
        }
        String what = " has " + found + " columns, where this version of PostgreSQL has " + known;
        if (ownRow) {
            throw new ColdvacException(
                    ErrorCode.UNSUPPORTED_FORMAT,
                    "pg_class" + what + ", so the cluster is of a modified server. Use that server's own VACUUM.");
        }
        throw new CorruptPageException("a row" + what + " (a modified server is not supported)");
    }

    private int columnCount() {
        return 116 + shift;
    }

    int toastOid() {
        return 108 + shift;
    }

    public int shared() {
        return 113 + shift;
    }

    public int persistence() {
        return 114 + shift;
    }

    public int kind() {
        return 115 + shift;
    }

    public int frozenXid() {
        return 132 + shift;
    }

    public int minMultiXact() {
        return 136 + shift;
    }

    /** reloptions. pg_class has no TOAST table, so a long list is compressed in the row. */
    Map<String, String> options(CatalogRow row, NameEncoding encoding) {
        int aclColumn = hasAllFrozen() ? 32 : 31;
        if (row.isNull(aclColumn + 1)) {
            return Map.of();
        }
        Varlena columns = new Varlena(row, aclColumn, minMultiXact() + Integer.BYTES);
        columns.skip(aclAlignment);
        Map<String, String> options = new HashMap<>();
        for (String option : Varlena.texts(columns.next(), encoding)) {
            String[] parts = option.split("=", 2);
            options.put(parts[0], parts.length == 2 ? parts[1] : "true");
        }
        return options;
    }
}
