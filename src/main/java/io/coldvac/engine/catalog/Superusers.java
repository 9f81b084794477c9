package io.coldvac.engine.catalog;

import io.coldvac.engine.name.NameEncoding;
import io.coldvac.engine.relation.RelationFile;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** Reads pg_authid. The role that initdb made may have any name, and may have lost its rights. */
public final class Superusers {
    private static final int PG_AUTHID = 1260;
    private static final int NAME = 4;
    private static final int IS_SUPERUSER = 68;
    private static final int CAN_LOG_IN = 72;

    private Superusers() {}

    /** The name of the one with the lowest OID. */
    public static Optional<String> whoCanLogIn(Cluster cluster) {
        RelationFile roles = cluster.catalog(cluster.databases().getFirst()).catalog(PG_AUTHID);
        SortedMap<Integer, String> names = new TreeMap<>(Integer::compareUnsigned);
        return cluster.files().read(scan -> {
            scan.forEachRow(roles, row -> {
                if (row.bool(IS_SUPERUSER) && row.bool(CAN_LOG_IN)) {
                    names.put(row.i32(0), row.name(NAME, NameEncoding.UTF8));
                }
            });
            return names.values().stream().findFirst();
        });
    }
}
