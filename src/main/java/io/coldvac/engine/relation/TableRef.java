package io.coldvac.engine.relation;

/**
 * The table that a file belongs to, as a standby must know it to protect its readers.
 *
 * @param database 0 for a shared catalog
 * @param oid the heap's own OID, also for its indexes
 * @param catalog whether it is a system catalog or the TOAST table of one
 * @param decoded whether logical decoding reads it: a catalog, or a table with {@code user_catalog_table}
 * @param inPlace whether the changes only overwrite fields of rows, which disturbs no reader
 */
public record TableRef(int database, int oid, boolean catalog, boolean decoded, boolean inPlace) {
    public TableRef(int database, int oid, boolean catalog) {
        this(database, oid, catalog, catalog, false);
    }

    public TableRef asUserCatalog() {
        return new TableRef(database, oid, catalog, true, inPlace);
    }

    public TableRef forChangesInPlace() {
        return new TableRef(database, oid, catalog, decoded, true);
    }
}
