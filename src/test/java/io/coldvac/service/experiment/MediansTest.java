package io.coldvac.service.experiment;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.vacuum.Phase;
import io.coldvac.engine.work.IoSummary;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MediansTest {
    @Test
    void eachMeasureHasItsOwnMedian() {
        Measurement median = Measurement.median(List.of(run(10, 5, 300), run(20, 9, 100), run(30, 1, 200)));

        assertThat(median.totalMillis()).isEqualTo(20);
        assertThat(median.millisIn(Phase.SCANNING_HEAP)).isEqualTo(5);
        assertThat(median.io().reads()).isEqualTo(200);
    }

    @Test
    void anEvenNumberOfRunsGivesTheMeanOfTheMiddleTwo() {
        assertThat(Measurement.median(List.of(run(10, 1, 1), run(20, 1, 1))).totalMillis())
                .isEqualTo(15);
    }

    private static Measurement run(double total, double scan, long reads) {
        IoSummary io = new IoSummary(reads, 0, 0, 0, 0, 0, 0, 0, 0, 0);
        return new Measurement(total, Map.of(Phase.SCANNING_HEAP.label(), scan), 0, 0, 0, 0, 0, 0, io);
    }
}
