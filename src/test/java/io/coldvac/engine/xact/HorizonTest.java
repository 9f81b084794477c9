package io.coldvac.engine.xact;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.format.Xids;
import io.coldvac.testing.Clusters;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class HorizonTest {
    @ParameterizedTest
    @MethodSource("io.coldvac.testing.Postgres#formats")
    void aLogicalSlotHoldsOnlyWhatDecodingReads(Postgres postgres) {
        try (TestCluster server =
                TestCluster.create(postgres, true, "wal_level = logical").start()) {
            int held = Integer.parseInt(server.sql("""
                    do $$ begin perform pg_create_logical_replication_slot('feed', 'test_decoding'); end $$;
                    create table plain (id int);
                    create table decoded (id int) with (user_catalog_table);
                    select catalog_xmin from pg_replication_slots"""));
            Cluster cluster = Clusters.open(server.stop());
            Horizon horizon = cluster.horizon();

            assertThat(horizon.xidFor(Clusters.table(cluster, "plain").file().table()))
                    .isEqualTo(cluster.control().nextXid());
            assertThat(List.of("decoded", "pg_class", "pg_database", "pg_toast.pg_toast_2618"))
                    .map(name ->
                            horizon.xidFor(Clusters.table(cluster, name).file().table()))
                    .containsOnly(held);
            assertThat(horizon.holds()).singleElement().asString().contains("replication slot feed", "catalogs");

            server.configure("max_slot_wal_keep_size = 0").start();
            server.sql("insert into plain values (1); select pg_switch_wal(); checkpoint;".repeat(2));
            assertThat(server.sql("select wal_status from pg_replication_slots"))
                    .isEqualTo("lost");
            Horizon released = Clusters.open(server.stop()).horizon();
            assertThat(released.holds()).isEmpty();
            assertThat(released.slots()).singleElement().matches(ReplicationSlot::invalidated);
        }
    }

    @Test
    void deferredCleanupHoldsEveryTable() {
        try (TestCluster server = TestCluster.create(Postgres.oldest(), true, "vacuum_defer_cleanup_age = 100")) {
            Cluster cluster = Clusters.open(server);
            assertThat(cluster.horizon().dataXid()).isEqualTo(cluster.control().nextXid() - 100);
            server.configure("vacuum_defer_cleanup_age = 1000000");
            assertThat(Clusters.open(server).horizon().catalogXid()).isEqualTo(Xids.FIRST_NORMAL);
        }
    }
}
