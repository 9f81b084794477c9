package io.coldvac.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.format.Xids;
import io.coldvac.testing.TestCluster;
import java.util.List;

/** What a running server's pg_class says of one heap. */
record HeapFacts(
        long oid,
        String path,
        int pages,
        float tuples,
        int allVisible,
        int allFrozen,
        int frozenXid,
        int minMultiXact,
        String name) {
    static List<HeapFacts> list(TestCluster cluster, String database, boolean withCatalogs) {
        String query = """
                select oid, pg_relation_filepath(oid), relpages, reltuples, relallvisible,
                       coalesce(to_jsonb(c) ->> 'relallfrozen', '0'), relfrozenxid, relminmxid,
                       current_database() || '.' || oid::regclass
                from pg_class c
                where relam = 2 and relkind in ('r', 'm', 't') and relpersistence <> 't' and oid >= %d
                order by oid""".formatted(withCatalogs ? 0 : 16384);
        return cluster.sql(database, query)
                .lines()
                .map(line -> line.split("\\|", 9))
                .map(column -> new HeapFacts(
                        Long.parseLong(column[0]),
                        column[1],
                        Integer.parseInt(column[2]),
                        Float.parseFloat(column[3]),
                        Integer.parseInt(column[4]),
                        Integer.parseInt(column[5]),
                        Integer.parseUnsignedInt(column[6]),
                        Integer.parseUnsignedInt(column[7]),
                        column[8]))
                .toList();
    }

    /** Whether VACUUM overwrites fields of its rows: pg_class and pg_database. */
    boolean isUpdatedInPlace() {
        return oid == 1259 || oid == 1262;
    }

    /** The server's truncations use up transaction ids, so its relfrozenxid may pass the {@code nextXid} we began with. */
    void assertAgreesWith(HeapFacts theirs, boolean whollyScanned, boolean frozen, int nextXid) {
        assertThat(pages).as("relpages of " + name).isEqualTo(theirs.pages);
        assertThat(allVisible)
                .as("relallvisible of " + name)
                .isBetween(theirs.allVisible, Math.max(pages, theirs.allVisible));
        assertThat(allFrozen).as("relallfrozen of " + name).isBetween(frozen ? theirs.allFrozen : 0, allVisible);
        if (whollyScanned) {
            assertThat(tuples).as("reltuples of " + name).isEqualTo(theirs.tuples);
        }
        if (frozen) {
            assertThat(Xids.precedes(frozenXid, Xids.older(theirs.frozenXid, nextXid)))
                    .as("%s has an older relfrozenxid than %s", this, theirs)
                    .isFalse();
            assertThat(Xids.multiXactPrecedes(minMultiXact, theirs.minMultiXact))
                    .as("%s has an older relminmxid than %s", this, theirs)
                    .isFalse();
        }
    }
}
