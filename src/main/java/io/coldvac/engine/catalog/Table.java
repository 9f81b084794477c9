package io.coldvac.engine.catalog;

import io.coldvac.engine.relation.RelationFile;
import io.coldvac.engine.settings.SettingValues;
import java.util.List;
import java.util.Map;

/**
 * A heap relation, as the catalogs described it when they were read.
 *
 * @param kind relkind: {@code r} for a table, {@code m} for a materialized view, {@code t} for a TOAST table
 * @param tuples reltuples, which is -1 until the first vacuum or analyze
 * @param allFrozenPages relallfrozen; 0 before PostgreSQL 18
 * @param options reloptions as they were typed; a TOAST table has its own, without the {@code toast.} prefix
 * @param toastOid its TOAST table, or 0
 * @param ownerOid the table that this TOAST table belongs to, or 0
 * @param indexes every index that is live and ready, valid or not, in OID order
 */
public record Table(
        Database database,
        int oid,
        String schema,
        String name,
        char kind,
        boolean shared,
        RelationFile file,
        int frozenXid,
        int minMultiXact,
        int pages,
        float tuples,
        int allVisiblePages,
        int allFrozenPages,
        Map<String, String> options,
        int toastOid,
        int ownerOid,
        List<Index> indexes) {
    /** OIDs below this one belong to the system catalogs, their TOAST tables and their indexes. */
    private static final int FIRST_UNPINNED_OID = 12_000;

    public Table {
        options = Map.copyOf(options);
        indexes = List.copyOf(indexes);
    }

    /** Schema and name, quoted as SQL needs. */
    public String qualifiedName() {
        return file.name();
    }

    public boolean isToast() {
        return kind == 't';
    }

    public boolean isSystemCatalog() {
        return isSystemCatalog(oid);
    }

    static boolean isSystemCatalog(int oid) {
        return Integer.compareUnsigned(oid, FIRST_UNPINNED_OID) < 0;
    }

    /** A boolean reloption, in any of the spellings that PostgreSQL stores. */
    public boolean booleanOption(String option, boolean fallback) {
        String value = options.get(option);
        return value == null ? fallback : SettingValues.bool(value).orElse(fallback);
    }

    /** An integer reloption, in any of the spellings that PostgreSQL stores. */
    public long integerOption(String option, long fallback) {
        String value = options.get(option);
        return value == null ? fallback : SettingValues.integer(value).orElse(fallback);
    }

    /** A floating-point reloption. */
    public double realOption(String option, double fallback) {
        String value = options.get(option);
        return value == null ? fallback : SettingValues.real(value).orElse(fallback);
    }
}
