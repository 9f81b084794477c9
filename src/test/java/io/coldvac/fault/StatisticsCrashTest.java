package io.coldvac.fault;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.custody.WalMode;
import io.coldvac.engine.vacuum.result.VacuumResult;
import io.coldvac.testing.Postgres;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A job dies, or its storage fails, while it replaces the cumulative statistics. */
class StatisticsCrashTest {
    @ParameterizedTest
    @MethodSource("io.coldvac.testing.Postgres#tested")
    void theFilesAreWholeAndNeverAheadOfThePages(Postgres postgres) throws IOException {
        Scenario scenario = new Scenario(postgres, WalMode.FULL, true, false);
        Judge judge = Judge.of(scenario);
        SplittableRandom random = scenario.random();
        SimulatedStorage before = scenario.storage();
        SimulatedStorage after = scenario.storage();
        AtomicBoolean follows = new AtomicBoolean();
        List<Moment> moments = Moment.of(
                scenario, after, (_, next) -> follows.getAndSet(isOnStatistics(next)) || isOnStatistics(next));
        SimulatedStorage durable = after.afterPowerCut(Loss.ALL, random);

        assertThat(moments).hasSizeGreaterThan(4);
        assertThat(files(durable)).isEqualTo(files(after)).isNotEqualTo(files(before));
        for (Moment moment : moments) {
            SimulatedStorage recovered = judge.recoverAndJudge(moment.state().afterPowerCut(Loss.TORN, random));
            assertThat(files(recovered)).as("%s", moment).isIn(files(before), files(after));
            judge.requireFinished(recovered);
        }
    }

    @ParameterizedTest
    @MethodSource("io.coldvac.testing.Postgres#tested")
    void aFailedWriteIsOnlyAWarning(Postgres postgres) throws IOException {
        Scenario scenario = new Scenario(postgres, WalMode.FULL, true, false);
        SimulatedStorage storage = scenario.storage();

        VacuumResult result = scenario.run(storage.observe(0, operation -> {
            if (operation.kind() == Operation.Kind.SYNC && isOnStatistics(operation)) {
                throw new IOException("Input/output error");
            }
        }));

        assertThat(result.failures()).isEmpty();
        assertThat(result.warnings()).anyMatch(warning -> warning.contains("cumulative statistics"));
        assertThat(files(storage)).isEqualTo(files(scenario.storage()));
        Judge.of(scenario).requireFinished(storage);
    }

    private static boolean isOnStatistics(Operation operation) {
        return operation.toString().contains("pg_stat") || operation.toString().contains("statistics");
    }

    private static List<String> files(SimulatedStorage storage) throws IOException {
        return storage.list(SimulatedStorage.DATA_DIRECTORY.resolve("pg_stat")).stream()
                .map(name -> name + " " + Arrays.hashCode(storage.bytes("pg_stat/" + name)))
                .toList();
    }
}
