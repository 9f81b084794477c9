package io.coldvac.fault;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.custody.Recovery;
import io.coldvac.engine.custody.WalMode;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.wal.UnloggedMarker;
import io.coldvac.testing.Postgres;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Wherever a job without WAL dies, no changed page gets past the followers. */
class FollowerMarkerTest {
    private static final int POINTS = 30;

    @ParameterizedTest
    @MethodSource("io.coldvac.testing.Postgres#tested")
    void aChangedTableComesWithTheMarkerAndACheckpoint(Postgres postgres) {
        Scenario scenario = new Scenario(postgres, WalMode.NONE, true, false);
        SimulatedStorage original = scenario.storage();
        ControlFile before = ControlFile.parse(original.bytes(ControlFile.PATH));
        long markerEnd = UnloggedMarker.endLsn(SimulatedStorage.DATA_DIRECTORY, before);
        List<String> files = Specimen.TABLES.stream()
                .filter(table -> !table.startsWith("unlogged"))
                .map(scenario.specimen()::file)
                .toList();
        SplittableRandom random = scenario.random();
        int changed = 0;
        for (Moment moment : Moment.of(scenario, Effort.ALL_FAULTS ? Integer.MAX_VALUE : POINTS, random)) {
            for (Loss loss : Loss.values()) {
                SimulatedStorage crashed = moment.state().afterPowerCut(loss, random);
                Recovery.recover(crashed, SimulatedStorage.LOCATION);
                if (files.stream().anyMatch(file -> !Arrays.equals(crashed.bytes(file), original.bytes(file)))) {
                    changed++;
                    assertThat(ControlFile.parse(crashed.bytes(ControlFile.PATH))
                                    .checkpointLsn())
                            .as("%s, %s lost", moment, loss)
                            .isBetween(markerEnd, markerEnd + 40);
                }
            }
        }
        assertThat(changed).isPositive();
    }
}
