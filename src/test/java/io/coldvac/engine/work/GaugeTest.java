package io.coldvac.engine.work;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.coldvac.testing.FakeTicker;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class GaugeTest {
    private final FakeTicker clock = new FakeTicker();
    private final Gauge gauge = new Gauge(clock);
    private double done;

    @Test
    void theEtaFollowsTheRecentRate() {
        assertThat(gauge.etaSeconds()).isNull();
        work(100, Duration.ofSeconds(1), 0.001);
        assertThat(gauge.etaSeconds()).isCloseTo(900, withinPercentage(1));
        work(10, Duration.ofSeconds(1), 0.03);
        assertThat(gauge.etaSeconds()).isCloseTo(20, withinPercentage(1));
    }

    @Test
    void aKnownChangeOfPaceCountsAtOnce() {
        work(100, Duration.ofSeconds(1), 0.001);
        gauge.forgetRate();
        assertThat(gauge.etaSeconds()).isNull();
        work(1, Duration.ofSeconds(1), 0.1);
        assertThat(gauge.etaSeconds()).isCloseTo(8, withinPercentage(1));
    }

    @Test
    void stepsThatAreLongerThanTheWindowHaveARateToo() {
        work(5, Duration.ofMinutes(1), 0.1);
        assertThat(gauge.etaSeconds()).isCloseTo(300, withinPercentage(1));
    }

    @Test
    void itNeverFalls() {
        gauge.raiseTo(0.5);
        assertThat(gauge.raiseTo(0.2)).isEqualTo(0.5);
    }

    private void work(int steps, Duration each, double share) {
        clock.run(List.of(() -> {
            for (int step = 0; step < steps; step++) {
                clock.sleep(each.toNanos());
                done += share;
                gauge.raiseTo(done);
            }
        }));
    }
}
