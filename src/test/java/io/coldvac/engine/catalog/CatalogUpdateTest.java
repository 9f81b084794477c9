package io.coldvac.engine.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.catalog.update.FrozenIds;
import io.coldvac.engine.vacuum.request.VacuumOptions;
import io.coldvac.testing.Clusters;
import io.coldvac.testing.Engine;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CatalogUpdateTest {
    private static final VacuumOptions FREEZE =
            VacuumOptions.builder().freeze(true).build();

    /** How far the database's two ids lie before the oldest of its tables. */
    private static final String SLACK = """
            select age(datfrozenxid) - max(age(relfrozenxid)), mxid_age(datminmxid) - max(mxid_age(relminmxid))
            from pg_class, pg_database where relkind in ('r', 'm', 't') and datname = current_database()
            group by age(datfrozenxid), mxid_age(datminmxid)""";

    @ParameterizedTest
    @MethodSource("io.coldvac.testing.Postgres#tested")
    void leavesTheServersNextVacuumSomethingToChange(Postgres postgres) {
        try (TestCluster cluster = TestCluster.create(postgres).setNextXid(100_000)) {
            Engine.vacuum(cluster, FREEZE, "postgres");

            assertThat(cluster.start().sql(SLACK)).isEqualTo("1|0");
            assertThat(cluster.sql("vacuum pg_am;" + SLACK)).isEqualTo("0|0");
        }
    }

    @Test
    void sharedCatalogsAdvanceInEverySoundDatabaseButOnlyTheJobsLimitsDo() throws IOException {
        try (TestCluster cluster = TestCluster.create(Postgres.newest()).setNextXid(100_000)) {
            Cluster before = Clusters.open(cluster);
            Clusters.patch(before.files().pgClass(before.database("template0")).path(), 5000, 0xDE, 0xAD, 0xBE, 0xEF);

            Engine.vacuum(cluster, FREEZE, "postgres");

            assertThat(cluster.start().sql("template1", """
                    select string_agg(distinct relisshared::text, ',') from pg_class
                    where relkind = 'r' and age(relfrozenxid) < 1000;
                    select datname from pg_database where age(datfrozenxid) < 1000""")).isEqualTo("true\npostgres");
        }
    }

    @Test
    void idsMoveOnlyForwardsUnlessTheyLieInTheFuture() {
        FrozenIds next = new FrozenIds(100, 50);
        assertThat(new FrozenIds(-9, -9).advancedTo(new FrozenIds(7, 7), next)).isEqualTo(new FrozenIds(7, 7));
        assertThat(new FrozenIds(7, 7).advancedTo(new FrozenIds(-9, -9), next)).isEqualTo(new FrozenIds(7, 7));
        assertThat(new FrozenIds(-9, -9).advancedTo(FrozenIds.NONE, next)).isEqualTo(new FrozenIds(-9, -9));
        assertThat(new FrozenIds(101, 51).advancedTo(new FrozenIds(7, 7), next)).isEqualTo(new FrozenIds(7, 7));
    }
}
