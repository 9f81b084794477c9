package io.coldvac.fault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coldvac.engine.custody.WalMode;
import io.coldvac.engine.fence.Fence;
import io.coldvac.engine.vacuum.result.RelationResult;
import io.coldvac.testing.Postgres;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A job dies at a write or a sync. One run of the job yields the state before each of them. */
class CrashTest {
    private static final int QUICK_POINTS = 6;
    /** Most of a whole cluster's points differ only in the catalog at hand. */
    private static final int WHOLE_CLUSTER_POINTS = 60;

    private static final int POINTS_PER_RERUN = 5;
    private static final int POINTS_PER_SERVER = 100;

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
        List<Moment> moments = Moment.of(scenario, pointsWanted(scenario), random);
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
            recoverTwice(cases, "kill", moment, moment.state().copy(), judge, random);
            boolean sampled = !scenario.isSegmented() && (Effort.ALL_FAULTS || !scenario.wholeCluster());
            if (sampled && i % POINTS_PER_SERVER == Math.min(moments.size(), POINTS_PER_SERVER) / 2) {
                cases.run("judged by PostgreSQL", moment, () -> judge.askPostgres(torn));
            }
        }
        cases.finish();
    }

    /** Shows that these tests can fail: without its logs, recovery leaves something that the judge rejects. */
    @ParameterizedTest
    @EnumSource(WalMode.class)
    void theJudgeNoticesALostLog(WalMode wal) {
        Scenario scenario = new Scenario(Postgres.oldest(), wal, false, false);
        Judge judge = Judge.of(scenario);
        SplittableRandom random = scenario.random();
        Stream<SimulatedStorage> crashes = Moment.of(scenario, 40, random).stream()
                .map(moment -> moment.state().afterPowerCut(Loss.TORN, random));

        assertThatThrownBy(() -> crashes.forEach(crash -> {
                    Stream.of("wal", "journal-0", "journal-1")
                            .map(log -> Fence.DIRECTORY + "/" + log)
                            .filter(log -> crash.content(log).isPresent())
                            .forEach(crash::remove);
                    judge.recoverAndJudge(crash);
                }))
                .satisfiesAnyOf(
                        thrown -> assertThat(thrown).isInstanceOf(AssertionError.class),
                        // Admission may see the records that were never replayed before the judge sees the pages.
                        thrown -> assertThat(thrown).hasMessageContaining("The WAL goes on"));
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

    private static int pointsWanted(Scenario scenario) {
        if (scenario.wholeCluster()) {
            return Effort.ALL_FAULTS ? WHOLE_CLUSTER_POINTS : 2;
        }
        return Effort.ALL_FAULTS ? Integer.MAX_VALUE : QUICK_POINTS;
    }
}
