package io.coldvac.fault;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.testing.Postgres;
import io.coldvac.vacuum.RelationResult;
import io.coldvac.vacuum.WalMode;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A job dies at a write or a sync. One run of the job yields the state before each of them. */
class CrashTest {
    private static final int QUICK_POINTS = 6;
    /** A whole cluster has thousands of points that differ only in the catalog at hand. */
    private static final int WHOLE_CLUSTER_POINTS = 60;

    private static final int POINTS_PER_RERUN = 5;
    private static final int POINTS_PER_SERVER = 100;

    private record Moment(int number, Operation next, SimulatedStorage state) {
        @Override
        public String toString() {
            return "point " + number + ", before " + next;
        }
    }

    @ParameterizedTest
    @MethodSource("io.coldvac.fault.Scenario#all")
    void aJobThatSucceededIsDurable(Scenario scenario) {
        Judge judge = Judge.of(scenario);

        judge.requireFinished(judge.judgeDurableState(judge.cleanStorage));
    }

    @ParameterizedTest
    @MethodSource("io.coldvac.testing.Postgres#tested")
    void theJobsUseEveryWayOfWriting(Postgres postgres) {
        Judge judge = Judge.of(new Scenario(postgres, WalMode.NONE, false, false));
        List<RelationResult> tables = judge.cleanResult.relations();

        assertThat(tables)
                .anyMatch(table -> table.indexRounds() > 1)
                .anyMatch(table -> table.pagesAfter() < table.pagesBefore());
        assertThat(tables.stream()
                        .flatMap(table -> table.indexes().stream())
                        .filter(index -> index.pagesNewlyDeleted() > 0)
                        .map(RelationResult.IndexResult::method))
                .contains("btree", "hash", "gin", "gist", "bloom");
        long journalBytes = judge.cleanResult.io().journalBytes();
        assertThat(journalBytes).as("enough to reuse both journal files").isGreaterThan(4 * 16 * 4096);
    }

    @ParameterizedTest
    @MethodSource("io.coldvac.fault.Scenario#all")
    void recoveryLosesNothing(Scenario scenario) {
        Judge judge = Judge.of(scenario);
        SplittableRandom random = scenario.random();
        Cases cases = new Cases("Crashes, " + scenario);
        List<Moment> moments = momentsOf(scenario, judge, random);
        for (int i = 0; i < moments.size(); i++) {
            Moment moment = moments.get(i);
            for (Loss loss : List.of(Loss.ALL, Loss.SOME)) {
                cases.run(
                        "power cut, " + loss + " lost",
                        moment,
                        () -> judge.recoverAndJudge(moment.state().afterPowerCut(loss, random)));
            }
            SimulatedStorage torn = moment.state().afterPowerCut(Loss.TORN, random);
            if (i % POINTS_PER_RERUN == 1) {
                cases.run("power cut, then the job again", moment, () -> judge.finishAndJudge(torn.copy()));
            }
            recoverTwice(cases, "power cut, TORN", moment, torn, judge, random);
            recoverTwice(cases, "kill", moment, moment.state(), judge, random);
            boolean sampled = Effort.ALL_FAULTS || (scenario.threaded() && !scenario.wholeCluster());
            if (sampled && i % POINTS_PER_SERVER == Math.min(moments.size(), POINTS_PER_SERVER) / 2) {
                cases.run("judged by PostgreSQL", moment, () -> judge.askPostgres(torn));
            }
        }
        cases.finish();
    }

    /** Recovers {@code injured} in place, and also what a power cut in that recovery would have left. */
    private static void recoverTwice(
            Cases cases, String kind, Moment moment, SimulatedStorage injured, Judge judge, SplittableRandom random) {
        RandomMoment inRecovery = new RandomMoment(injured, random);
        cases.run(kind, moment, () -> judge.recoverAndJudge(injured.observe(0, inRecovery)));
        inRecovery
                .afterPowerCut()
                .ifPresent(again ->
                        cases.run(kind + ", and a power cut in recovery", moment, () -> judge.recoverAndJudge(again)));
    }

    private static List<Moment> momentsOf(Scenario scenario, Judge judge, SplittableRandom random) {
        int points = judge.count(Operation::changesAnything);
        int wanted = scenario.wholeCluster()
                ? (Effort.ALL_FAULTS ? WHOLE_CLUSTER_POINTS : 2)
                : (Effort.ALL_FAULTS ? points : QUICK_POINTS);
        IntPredicate chosen = Effort.spread(wanted, points, random);
        SimulatedStorage storage = scenario.storage();
        List<Moment> moments = new ArrayList<>();
        AtomicInteger point = new AtomicInteger();
        scenario.run(storage.observe(0, operation -> {
            if (operation.changesAnything() && chosen.test(point.getAndIncrement())) {
                moments.add(new Moment(point.get() - 1, operation, storage.copy()));
            }
        }));
        return moments;
    }
}
