package io.coldvac.fault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coldvac.engine.custody.Recovery;
import io.coldvac.engine.custody.WalMode;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.fence.Fence;
import io.coldvac.testing.Postgres;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class StandingFenceTest {
    private static final String COMMAND = "\n  coldvac recover " + SimulatedStorage.DATA_DIRECTORY;
    private static final int STEPS_AT_EACH_END = 14;

    /** The device dies as the fence goes up, in the middle of the job, and as the fence comes down. */
    @ParameterizedTest
    @EnumSource(WalMode.class)
    void aFailureNamesTheCommandJustWhenTheFenceStands(WalMode wal) {
        Scenario scenario = new Scenario(Postgres.newest(), wal, false, false);
        int points = Judge.of(scenario).count(Operation::changesAnything);
        int standing = 0;
        for (int point : IntStream.range(0, points)
                .filter(i -> i < STEPS_AT_EACH_END || i == points / 2 || i >= points - STEPS_AT_EACH_END)
                .toArray()) {
            SimulatedStorage storage = scenario.storage();
            AtomicInteger left = new AtomicInteger(point);
            storage.observe(0, operation -> {
                if (operation.changesAnything() && left.getAndDecrement() <= 0) {
                    throw new IOException("Read-only file system");
                }
            });

            ColdvacException failure = IoErrorTest.failuresOf(scenario, storage).getFirst();

            if (Fence.isUp(storage, SimulatedStorage.DATA_DIRECTORY)) {
                standing++;
                assertThat(failure.getMessage())
                        .containsOnlyOnce("stays closed")
                        .endsWith(COMMAND);
                assertThatThrownBy(() -> Recovery.recover(storage, SimulatedStorage.LOCATION))
                        .hasMessageEndingWith(COMMAND);
            } else {
                assertThat(failure.getMessage()).doesNotContain("closed to PostgreSQL");
            }
        }
        assertThat(standing).isPositive();
    }
}
