package io.coldvac.engine.budget;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.options.OptionParser;
import io.coldvac.engine.work.Allowance;
import io.coldvac.engine.work.JobThrottle;
import io.coldvac.engine.work.Throttle;
import io.coldvac.engine.work.ThrottleLimits;
import io.coldvac.testing.FakeTicker;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ThrottleTest {
    private static final long SECOND = 1_000_000_000;
    private static final long END = 10 * SECOND;

    private final FakeTicker ticker = new FakeTicker();
    private final Allowance service = new Allowance(ticker, ThrottleLimits.NONE);
    private final List<Runnable> workers = new ArrayList<>();

    @Test
    void aJobsWorkersShareItsLimit() {
        LongAdder pages = job(pagesPerSecond(1000), 4, 16, 0);
        ticker.run(workers);

        assertRate(pages, 1000);
    }

    @Test
    void pagesCostWhatTheyDoInPostgres() {
        Throttle throttle = throttle(OptionParser.parse(Map.of("costDelay", "10ms", "costLimit", 200))
                .throttle());

        // 100 pages read at 2 and 40 dirtied at 20 are five times the limit.
        ticker.run(List.of(
                () -> assertThat(throttle.charge(100, 40, () -> false)).isCloseTo(50_000_000, withinPercentage(0.1))));
    }

    @Test
    void theTighterOfTwoLimitsHolds() {
        LongAdder byCost = job(new ThrottleLimits(2 * 300, 1000 * Page.BYTES), 1, 8, 0);
        LongAdder byBytes = job(new ThrottleLimits(2 * 1000, 400 * Page.BYTES), 1, 8, 0);
        ticker.run(workers);

        assertRate(byCost, 300);
        assertRate(byBytes, 400);
    }

    @Test
    void theServicesLimitIsSplitByActiveWorkersWhateverTheirRunsWeigh() {
        service.set(pagesPerSecond(4000));
        LongAdder wide = job(ThrottleLimits.NONE, 3, 64, 0);
        LongAdder narrow = job(ThrottleLimits.NONE, 1, 4, 0);
        ticker.run(workers);

        assertRate(wide, 3000);
        assertRate(narrow, 1000);
    }

    @Test
    void whatOneJobLeavesUnusedGoesToTheOthers() {
        service.set(pagesPerSecond(4000));
        LongAdder limited = job(pagesPerSecond(200), 2, 8, 0);
        LongAdder slow = job(ThrottleLimits.NONE, 1, 8, SECOND / 10);
        LongAdder hungry = job(ThrottleLimits.NONE, 1, 32, 0);
        ticker.run(workers);

        assertRate(limited, 200);
        assertThat(slow.sum()).isBetween(700L, 800L);
        assertRate(hungry, 4000 - 200 - 75);
    }

    @Test
    void aLongPauseBuysOnlyAShortBurst() {
        Throttle throttle = throttle(pagesPerSecond(1000));

        ticker.run(List.of(() -> {
            ticker.sleep(60 * SECOND);
            assertThat(throttle.charge(1200, 0, () -> false)).isCloseTo(SECOND, withinPercentage(0.1));
        }));
    }

    @ParameterizedTest
    @CsvSource({"990, 2.0", "0, 1.0"})
    void aNewLimitReachesASleepingWorker(int newRate, double seconds) {
        Allowance own = new Allowance(ticker, pagesPerSecond(10));
        Throttle throttle = new JobThrottle(ticker, own, service);

        ticker.run(List.of(() -> throttle.charge(1000, 0, () -> false), () -> {
            ticker.sleep(SECOND);
            own.set(pagesPerSecond(newRate));
        }));

        assertThat((double) ticker.nanos() / SECOND).isCloseTo(seconds, withinPercentage(3));
    }

    @Test
    void aCancelledWorkerWakesAndLeavesNoDebtToOthers() {
        service.set(pagesPerSecond(100));

        ticker.run(List.of(() -> {
            long first = throttle(ThrottleLimits.NONE).charge(1_000_000, 0, () -> ticker.nanos() >= SECOND);
            long second = throttle(ThrottleLimits.NONE).charge(100, 0, () -> false);
            assertThat(first).isCloseTo(SECOND, withinPercentage(3));
            assertThat(second).isCloseTo(SECOND, withinPercentage(0.1));
        }));
    }

    private static ThrottleLimits pagesPerSecond(long pages) {
        return new ThrottleLimits(0, pages * Page.BYTES);
    }

    private static void assertRate(LongAdder pages, double perSecond) {
        assertThat(pages.doubleValue() * SECOND / END).isCloseTo(perSecond, withinPercentage(2));
    }

    private Throttle throttle(ThrottleLimits limits) {
        return new JobThrottle(ticker, new Allowance(ticker, limits), service);
    }

    private LongAdder job(ThrottleLimits limits, int threads, int pagesPerRun, long workNanosPerRun) {
        Throttle throttle = throttle(limits);
        LongAdder pages = new LongAdder();
        Runnable worker = () -> {
            while (ticker.nanos() < END) {
                throttle.charge(pagesPerRun, 0, () -> ticker.nanos() >= END);
                pages.add(pagesPerRun);
                if (workNanosPerRun > 0) {
                    ticker.sleep(workNanosPerRun);
                }
            }
        };
        workers.addAll(Collections.nCopies(threads, worker));
        return pages;
    }
}
