package io.coldvac.engine.budget;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.budget.WorkerShares.Claim;
import io.coldvac.engine.work.ThrottleLimits;
import io.coldvac.engine.work.WorkControl;
import io.coldvac.testing.FakeTicker;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkerBudgetTest {
    private static final ThrottleLimits SLOW = new ThrottleLimits(1000, 0);

    private final ResourceBudget budget =
            new ResourceBudget(new BudgetLimits(6, 4, 3, ThrottleLimits.NONE), new FakeTicker(), _ -> {});

    @Test
    void aJobGetsWhatItAsksForUpToTheCap() {
        WorkControl job = new WorkControl();
        try (ResourceBudget.Lease lease = budget.join(job, null, ThrottleLimits.NONE)) {
            assertThat(job.workerLimit()).isEqualTo(1 + 3);
            lease.retune(100, ThrottleLimits.NONE);
            assertThat(job.workerLimit()).isEqualTo(1 + 4);
            lease.retune(0, ThrottleLimits.NONE);
            assertThat(job.workerLimit()).isEqualTo(1);
        }
    }

    @Test
    void jobsShareTheBudgetAndGetItBack() {
        WorkControl first = new WorkControl();
        WorkControl second = new WorkControl();
        budget.join(first, 4, ThrottleLimits.NONE);
        ResourceBudget.Lease lease = budget.join(second, 4, ThrottleLimits.NONE);
        assertThat(List.of(first.workerLimit(), second.workerLimit())).containsExactly(1 + 3, 1 + 3);

        lease.close();
        assertThat(first.workerLimit()).isEqualTo(1 + 4);
    }

    @Test
    void manySmallJobsDoNotStarveAHugeTable() {
        List<Claim> claims = new ArrayList<>(Collections.nCopies(50, new Claim(0, 4)));
        claims.add(new Claim(1000, 4));

        int[] shares = WorkerShares.deal(6, claims);

        assertThat(shares[50]).isEqualTo(4);
        assertThat(IntStream.of(shares).sum()).isEqualTo(6);
    }

    @Test
    void theOldestJobIsServedFirstWhenThereAreTooFew() {
        assertThat(WorkerShares.deal(4, Collections.nCopies(3, new Claim(9, 9))))
                .containsExactly(2, 1, 1);
    }

    @Test
    void aThrottledJobStartsAloneAndGetsItsWorkersWhenTheLimitGoes() {
        WorkControl job = new WorkControl();
        ResourceBudget.Lease lease = budget.join(job, 4, SLOW);
        for (int period = 0; period < 10; period++) {
            budget.rebalance();
        }
        assertThat(job.workerLimit()).isEqualTo(1);

        lease.retune(4, ThrottleLimits.NONE);
        assertThat(job.workerLimit()).isEqualTo(1 + 4);
    }

    /** The throttle lets {@code busy} threads work; the rest of their time is sleep. */
    @ParameterizedTest
    @CsvSource({"0.1, 0", "0.9, 0", "1.5, 1", "2.5, 2", "5.2, 5"})
    void theWorkersSettleAtWhatTheThrottleKeepsBusy(double busy, int workers) {
        UsefulWorkers useful = new UsefulWorkers();
        for (int period = 0; period < 30; period++) {
            int active = 1 + useful.count();
            useful.observe(active, Math.max(0, active - busy), true);
        }

        assertThat(useful.count()).isEqualTo(workers);
    }
}
