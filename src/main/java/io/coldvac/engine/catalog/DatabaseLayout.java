package io.coldvac.engine.catalog;

import io.coldvac.engine.catalog.row.CatalogRow;
import io.coldvac.engine.format.Feature;
import io.coldvac.engine.format.PgVersion;
import io.coldvac.engine.name.NameEncoding;
import io.coldvac.engine.name.SqlName;

/** Where pg_database keeps its columns. PostgreSQL 14 has two locale names and one more OID among the fixed ones. */
public record DatabaseLayout(int allowsConnections, int connectionLimit, int frozenXid) {
    private static final int NAME = 4;
    private static final int ENCODING = 72;

    /** DROP DATABASE writes this connection limit before it begins to delete files. */
    private static final int HALF_DROPPED = -2;

    public static DatabaseLayout of(PgVersion version) {
        return version.has(Feature.DATABASE_LOCALES_AS_TEXT)
                ? new DatabaseLayout(78, 80, 84)
                : new DatabaseLayout(205, 208, 216);
    }

    public int minMultiXact() {
        return frozenXid + 4;
    }

    public boolean isHalfDropped(CatalogRow row) {
        return row.i32(connectionLimit) == HALF_DROPPED;
    }

    /** A shared catalog has no encoding of its own, so the name is taken for UTF-8 where it can be. */
    Database parse(CatalogRow row) {
        return new Database(
                row.i32(0),
                SqlName.shown(row.name(NAME, NameEncoding.UTF8)),
                row.i32(frozenXid),
                row.i32(minMultiXact()),
                row.i32(frozenXid + 8),
                row.i32(ENCODING),
                row.bool(allowsConnections));
    }
}
