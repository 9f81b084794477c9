package io.coldvac.fault;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.custody.WalMode;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.testing.Postgres;
import java.io.IOException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The storage fails under a job that stays alive to deal with it. */
class IoErrorTest {
    private static final int QUICK_POINTS = 2;
    private static final int LONG_POINTS = 60;

    private enum Fault {
        READ_ERROR(operation -> operation.kind() == Operation.Kind.READ),
        WRITE_ERROR(operation -> operation.changesAnything() && operation.kind() != Operation.Kind.SYNC),
        FSYNC_ERROR(operation -> operation.kind() == Operation.Kind.SYNC),
        /** Every later operation fails too. */
        DEAD_DEVICE(Operation::changesAnything),
        /** No room is freed by anyone else. */
        FULL_DISK(Operation::changesAnything);

        @SuppressWarnings("ImmutableEnumChecker")
        private final Predicate<Operation> strikes;

        Fault(Predicate<Operation> strikes) {
            this.strikes = strikes;
        }
    }

    /** Strikes at one operation, and from then on keeps a moment at which the power might fail as well. */
    private static final class Injector implements Operation.Observer {
        private final SimulatedStorage storage;
        private final Fault fault;
        private final RandomMoment aftermath;
        private int countdown;

        Injector(SimulatedStorage storage, Fault fault, int point, SplittableRandom random) {
            this.storage = storage;
            this.fault = fault;
            this.countdown = point;
            this.aftermath = new RandomMoment(storage, random);
        }

        @Override
        public void before(Operation operation) throws IOException {
            boolean struck = countdown < 0;
            if (struck) {
                aftermath.before(operation);
            }
            boolean now = fault.strikes.test(operation) && countdown-- == 0;
            if (now && fault == Fault.FULL_DISK) {
                storage.fill();
            } else if (now || (struck && fault == Fault.DEAD_DEVICE)) {
                throw new IOException("Input/output error");
            }
        }
    }

    static Stream<Scenario> scenarios() {
        return Scenario.all().stream().filter(scenario -> !scenario.wholeCluster());
    }

    @ParameterizedTest
    @MethodSource("scenarios")
    void theJobFailsCleanlyAndLosesNothing(Scenario scenario) {
        Judge judge = Judge.of(scenario);
        SplittableRandom random = scenario.random();
        Cases cases = new Cases("I/O errors, " + scenario);
        for (Fault fault : Fault.values()) {
            int points = judge.count(fault.strikes);
            int wanted = Effort.ALL_FAULTS ? LONG_POINTS : QUICK_POINTS;
            IntStream.range(0, points)
                    .filter(Effort.spread(wanted, points, random))
                    .forEach(point ->
                            cases.run(fault.name(), "point " + point, () -> injure(scenario, fault, point, random)));
        }
        cases.finish();
    }

    @ParameterizedTest
    @MethodSource("io.coldvac.testing.Postgres#tested")
    void postgresStartsAfterTheDiskFilled(Postgres postgres) {
        Scenario scenario = new Scenario(postgres, WalMode.FULL, true, false);
        Judge judge = Judge.of(scenario);
        SimulatedStorage storage = scenario.storage();
        storage.observe(
                0,
                new Injector(storage, Fault.FULL_DISK, judge.count(Operation::changesAnything) / 3, scenario.random()));

        assertThat(failuresOf(scenario, storage))
                .isNotEmpty()
                .allMatch(failure -> failure.code() == ErrorCode.DISK_FULL);

        judge.askPostgres(storage);
    }

    private static void injure(Scenario scenario, Fault fault, int point, SplittableRandom random) {
        Judge judge = Judge.of(scenario);
        SimulatedStorage storage = scenario.storage();
        Injector injector = new Injector(storage, fault, point, random.split());

        List<ColdvacException> failures = failuresOf(scenario, storage.observe(random.nextLong(), injector));

        assertThat(storage.openHandles()).isEmpty();
        ErrorCode expected = fault == Fault.FULL_DISK ? ErrorCode.DISK_FULL : ErrorCode.IO_ERROR;
        assertThat(failures)
                .allSatisfy(failure ->
                        assertThat(failure.code()).as(failure.getMessage()).isEqualTo(expected));
        if (fault == Fault.DEAD_DEVICE) {
            judge.recoverAndJudge(storage.copy());
        } else if (failures.isEmpty()) {
            judge.requireFinished(judge.judgeDurableState(storage));
        } else {
            // The job has recovered by itself, so PostgreSQL can start.
            judge.judgeDurableState(storage);
        }
        injector.aftermath.afterPowerCut().ifPresent(judge::recoverAndJudge);
    }

    static List<ColdvacException> failuresOf(Scenario scenario, SimulatedStorage storage) {
        try {
            return scenario.run(storage).failures();
        } catch (ColdvacException e) {
            return List.of(e);
        }
    }
}
