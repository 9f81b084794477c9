package io.coldvac.engine.vacuum;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.custody.WalMode;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.vacuum.request.IndexCleanup;
import io.coldvac.engine.vacuum.request.VacuumOptions;
import io.coldvac.engine.vacuum.result.RelationResult;
import io.coldvac.testing.BloatedCluster;
import io.coldvac.testing.Engine;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MapsTest {
    private static final VacuumOptions DEFAULTS =
            VacuumOptions.builder().processToast(false).build();

    @AutoClose
    private static final TestCluster BLOATED = BloatedCluster.create();

    @Test
    void aSecondJobSkipsByTheVisibilityMapAndWritesNoPage() {
        // Without checksums or dead rows, the first job has no reason to freeze.
        try (TestCluster cluster = TestCluster.create(Postgres.newest(), false)) {
            cluster.start().sql("create table t (id int); insert into t select generate_series(1, 60000)");
            vacuum(cluster.stop(), DEFAULTS.toBuilder().wal(WalMode.NONE).build());
            VacuumOptions again =
                    DEFAULTS.toBuilder().indexCleanup(IndexCleanup.OFF).build();
            Map<String, String> before = cluster.fingerprintWithoutStatistics();
            RelationResult skipping = vacuum(cluster, again);
            assertThat(skipping.pagesScanned()).isOne();
            assertThat(skipping.tuplesRemaining()).isEqualTo(60_000);
            assertThat(cluster.fingerprintWithoutStatistics()).isEqualTo(before);

            RelationResult freezing =
                    vacuum(cluster, again.toBuilder().freeze(true).build());
            assertThat(freezing.pagesScanned())
                    .isEqualTo(freezing.pagesAllFrozen())
                    .isEqualTo(freezing.pagesAfter());
            assertThat(freezing.tuplesFrozen()).isEqualTo(60_000);
            assertThat(vacuum(cluster, again.toBuilder().freeze(true).build()).pagesScanned())
                    .isOne();
            assertThat(vacuum(
                                    cluster,
                                    again.toBuilder().disablePageSkipping(true).build())
                            .pagesScanned())
                    .isEqualTo(freezing.pagesAfter());
        }
    }

    @Test
    void rowsAreCountedWhereTheMapIsAheadOfTheCatalog() {
        try (TestCluster cluster = BLOATED.copy()) {
            vacuum(cluster, DEFAULTS);
            cluster.start().sql("update pg_class set reltuples = 7, relallvisible = 0 where relname = 't'");
            RelationResult result = vacuum(cluster.stop(), DEFAULTS);
            assertThat(result.pagesScanned()).isOne();
            assertThat(result.tuplesRemaining()).isEqualTo(60_000);
        }
    }

    @Test
    void anEmptyTailThatTheScanSkipsIsStillTruncated() {
        try (TestCluster cluster = BLOATED.copy()) {
            RelationResult kept =
                    vacuum(cluster, DEFAULTS.toBuilder().truncate(false).build());
            assertThat(kept.pagesAfter()).isEqualTo(kept.pagesBefore());
            RelationResult cut = vacuum(cluster, DEFAULTS);
            assertThat(cut.pagesScanned()).isOne();
            assertThat(cluster.start()
                            .sql("select max((ctid::text::point)[0]) + 1, pg_relation_size('t') / 8192 from t"))
                    .isEqualToIgnoringWhitespace(cut.pagesAfter() + "|" + cut.pagesAfter());
        }
    }

    @Test
    void fewDeadItemsAreLeftForALaterJobUnlessIndexCleanupIsOn() {
        try (TestCluster cluster = BLOATED.copy()) {
            vacuum(cluster, DEFAULTS);
            cluster.start().sql("delete from t where id < 3");
            RelationResult bypassed = vacuum(cluster.stop(), DEFAULTS);
            assertThat(bypassed.deadItemsKept()).isEqualTo(2);
            assertThat(bypassed.indexSkipReason()).contains("under 2%");
            assertThat(vacuum(
                                    cluster,
                                    DEFAULTS.toBuilder()
                                            .indexCleanup(IndexCleanup.ON)
                                            .build())
                            .deadItemsRemoved())
                    .isEqualTo(2);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"_vm", "_fsm"})
    void aDamagedMapPageIsRebuilt(String suffix) throws IOException {
        try (TestCluster cluster = BLOATED.copy()) {
            vacuum(cluster, DEFAULTS);
            Path map = Path.of(BloatedCluster.heapFile(cluster) + suffix);
            byte[] good = Files.readAllBytes(map);
            byte[] bad = good.clone();
            bad[100] ^= 1;
            Files.write(map, bad);

            assertThat(Engine.vacuum(cluster, DEFAULTS, "postgres", "t").warnings())
                    .singleElement()
                    .asString()
                    .contains(suffix, "rebuilt");
            byte[] rebuilt = Files.readAllBytes(map);
            assertThat(Arrays.copyOfRange(rebuilt, Page.HEADER_BYTES, Page.BYTES))
                    .isEqualTo(Arrays.copyOfRange(good, Page.HEADER_BYTES, Page.BYTES));
        }
    }

    @Test
    void aVisibilityMapThatLiesIsMendedWhenSkippingIsOff() throws IOException {
        try (TestCluster cluster = BLOATED.copy()) {
            vacuum(cluster, DEFAULTS);
            Path map = Path.of(BloatedCluster.heapFile(cluster) + "_vm");
            byte[] stale = Files.readAllBytes(map);
            cluster.start().sql("delete from t where id between 1001 and 1003");
            cluster.stop();
            Files.write(map, stale);

            VacuumOptions distrust =
                    DEFAULTS.toBuilder().disablePageSkipping(true).build();
            assertThat(Engine.vacuum(cluster, distrust, "postgres", "t").warnings())
                    .singleElement()
                    .asString()
                    .contains("wrongly marked");
            assertThat(cluster.start().sql("select count(*) from pg_check_visible('t')"))
                    .isEqualToIgnoringWhitespace("0");
        }
    }

    private static RelationResult vacuum(TestCluster cluster, VacuumOptions options) {
        return Engine.vacuum(cluster, options, "postgres", "t").relations().getFirst();
    }
}
