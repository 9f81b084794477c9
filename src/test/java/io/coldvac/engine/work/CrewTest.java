package io.coldvac.engine.work;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Helpers wait at a gate, so who is at work never depends on timing. The timeout only ends a deadlock. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class CrewTest {
    private final WorkControl control = new WorkControl();
    private final CompletableFuture<Boolean> gate = new CompletableFuture<>();
    private final Set<Integer> helpers = ConcurrentHashMap.newKeySet();
    private Crew crew;

    /** The gate opens when the leader's own work has ended. */
    private int run(int limit, int maxHelpers, Runnable leader, IntConsumer helper) {
        control.setWorkerLimit(limit);
        crew = new Crew(control, maxHelpers, member -> {
            if (member == 0) {
                try {
                    leader.run();
                } finally {
                    gate.complete(true);
                }
            } else {
                gate.join();
                helper.accept(member);
            }
        });
        return crew.run();
    }

    private static void until(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            Thread.onSpinWait();
        }
    }

    @ParameterizedTest
    @CsvSource({"3, 9, 9, 2", "9, 3, 9, 3", "9, 9, 1, 1", "1, 9, 9, 0"})
    void takesTheFewestThatTheLimitTheWorkAndTheClaimsAllow(int limit, int maxHelpers, int unclaimed, int expected) {
        Runnable leader = () -> {
            crew.recruit(unclaimed);
            crew.recruit(unclaimed);
            assertThat(control.activeWorkers()).isEqualTo(1 + expected);
            assertThat(control.wantedWorkers()).isEqualTo(1 + maxHelpers);
        };

        assertThat(run(limit, maxHelpers, leader, helpers::add)).isEqualTo(expected);

        assertThat(helpers).hasSize(expected).allMatch(member -> member >= 1 && member <= expected);
        assertThat(control.activeWorkers()).isOne();
        assertThat(control.wantedWorkers()).isOne();
    }

    @Test
    void followsTheLimitAsItMovesButKeepsItsLeader() {
        Runnable leader = () -> {
            crew.recruit(9);
            assertThat(crew.mayClaim(1)).isTrue();
            control.setWorkerLimit(1);
            assertThat(crew.mayClaim(1)).isFalse();
            assertThat(crew.mayClaim(0)).isTrue();
            control.setWorkerLimit(4);
            crew.recruit(9);
        };

        assertThat(run(2, 9, leader, helpers::add)).isEqualTo(3);
    }

    @Test
    void aWaitingLeaderLendsItsPlace() {
        int most = run(2, 2, () -> crew.recruit(2), member -> {
            if (member == 1) {
                until(control::hasIdleWorker);
                crew.recruit(2);
            }
            helpers.add(member);
        });

        assertThat(most).isEqualTo(2);
        assertThat(helpers).containsExactlyInAnyOrder(1, 2);
        assertThat(control.activeWorkers()).isOne();
    }

    @Test
    void theFirstFailureStopsAllAndIsThrownOnceAllHaveLeft() {
        RuntimeException first = new IllegalStateException("first");
        AtomicBoolean lastHasEnded = new AtomicBoolean();
        IntConsumer helper = member -> {
            if (member == 1) {
                throw first;
            }
            until(() -> !crew.mayClaim(0));
            lastHasEnded.set(true);
            throw new IllegalStateException("second");
        };

        assertThatThrownBy(() -> run(3, 2, () -> crew.recruit(2), helper)).isSameAs(first);

        assertThat(lastHasEnded).isTrue();
        assertThat(control.activeWorkers()).isOne();
    }

    @Test
    void cancellingStopsClaimsExceptInTheJobsLastSteps() {
        Crew idle = new Crew(control, 0, _ -> {});
        control.cancel();
        assertThat(idle.mayClaim(0)).isFalse();
        control.beginFinishing();
        assertThat(idle.mayClaim(0)).isTrue();
    }
}
