package io.coldvac.fault;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.custody.Recovery;
import io.coldvac.engine.custody.WalMode;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.wal.UnloggedMarker;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.Scratch;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Wherever a job without WAL dies, no changed page gets past the followers. */
class FollowerMarkerTest {
    private static final int POINTS = 30;

    @ParameterizedTest
    @MethodSource("io.coldvac.testing.Postgres#tested")
    void aChangedTableComesWithTheMarkerAndACheckpoint(Postgres postgres) {
        Scenario scenario = new Scenario(postgres, WalMode.NONE, true, false);
        crashEverywhere(scenario, scenario.storage(), UnloggedMarker.MINIMAL_WAL_LEVEL);
    }

    @Test
    void aLogicalSlotDecodesAcrossTheRecoveredJob() throws IOException {
        Scenario scenario = new Scenario(Postgres.newest(), WalMode.NONE, true, false);
        SimulatedStorage original;
        try (TestCluster cluster = scenario.specimen().cluster()) {
            cluster.configure("wal_level = logical").start().sql("""
                    create table fed (id int);
                    select pg_create_logical_replication_slot('feed', 'test_decoding');
                    insert into fed values (1)""");
            original = SimulatedStorage.load(cluster.stop().dataDirectory());
        }

        SimulatedStorage recovered = crashEverywhere(scenario, original, UnloggedMarker.IMPOSSIBLE_TABLESPACE)
                .getFirst();

        try (Scratch scratch = Scratch.create()) {
            recovered.save(scratch.resolve("data"));
            try (TestCluster cluster = TestCluster.copyOf(scenario.postgres(), scratch.resolve("data"))) {
                assertThat(cluster.configure("wal_level = logical")
                                .start()
                                .sql("""
                        insert into fed values (2);
                        select data from pg_logical_slot_get_changes('feed', null, null) where data like 'table%'""")
                                .lines())
                        .containsExactly(
                                "table public.fed: INSERT: id[integer]:1", "table public.fed: INSERT: id[integer]:2");
            }
        }
    }

    /** Crashes at each write to the WAL, and at a share of the others. Returns the recovered clusters that changed. */
    private static List<SimulatedStorage> crashEverywhere(
            Scenario scenario, SimulatedStorage original, UnloggedMarker marker) {
        ControlFile before = ControlFile.parse(original.bytes(ControlFile.PATH));
        long markerEnd = marker.endLsn(SimulatedStorage.DATA_DIRECTORY, before);
        List<String> files = Specimen.TABLES.stream()
                .filter(table -> !table.startsWith("unlogged"))
                .map(scenario.specimen()::file)
                .toList();
        SplittableRandom random = scenario.random();
        IntPredicate share = Effort.spread(
                Effort.ALL_FAULTS ? Integer.MAX_VALUE : POINTS,
                Judge.of(scenario).count(Operation::changesAnything),
                random);
        Path wal = SimulatedStorage.DATA_DIRECTORY.resolve("pg_wal");
        List<SimulatedStorage> changed = new ArrayList<>();
        for (Moment moment : Moment.of(
                scenario,
                original.copy(),
                (point, next) -> share.test(point) || next.path().startsWith(wal))) {
            for (Loss loss : Loss.values()) {
                SimulatedStorage crashed = moment.state().afterPowerCut(loss, random);
                Recovery.recover(crashed, SimulatedStorage.LOCATION);
                if (files.stream().anyMatch(file -> !Arrays.equals(crashed.bytes(file), original.bytes(file)))) {
                    changed.add(crashed);
                    assertThat(ControlFile.parse(crashed.bytes(ControlFile.PATH))
                                    .checkpointLsn())
                            .as("%s, %s lost", moment, loss)
                            .isBetween(markerEnd, markerEnd + 40);
                }
            }
        }
        assertThat(changed).isNotEmpty();
        return changed;
    }
}
