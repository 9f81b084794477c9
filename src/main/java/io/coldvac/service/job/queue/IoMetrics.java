package io.coldvac.service.job.queue;

import io.coldvac.engine.work.IoSummary;
import io.coldvac.service.job.ImageMeters;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Meter.MeterProvider;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.HashMap;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import org.springframework.stereotype.Component;

/** What this replica's jobs read, write and sleep. It is counted while they run, so that a rate shows a throttle. */
@Component
final class IoMetrics implements ImageMeters {
    private static final double MILLIS_PER_SECOND = 1000;

    private final Map<MeterProvider<Counter>, ToDoubleFunction<IoSummary>> figures = new HashMap<>();

    IoMetrics(MeterRegistry meters) {
        bytes(meters, "read", IoSummary::bytesRead);
        bytes(meters, "written", IoSummary::bytesWritten);
        bytes(meters, "journal", IoSummary::journalBytes);
        bytes(meters, "wal", IoSummary::walBytes);
        figures.put(
                Counter.builder("coldvac.delay")
                        .baseUnit("seconds")
                        .description("Time that workers slept in the throttle")
                        .withRegistry(meters),
                io -> io.delayMillis() / MILLIS_PER_SECOND);
    }

    private void bytes(MeterRegistry meters, String kind, ToLongFunction<IoSummary> figure) {
        figures.put(
                Counter.builder("coldvac.io")
                        .baseUnit("bytes")
                        .description("Bytes that jobs read, and wrote to relations, the journal and WAL")
                        .tag("kind", kind)
                        .withRegistry(meters),
                io -> (double) figure.applyAsLong(io));
    }

    /** Counts what an attempt has done since it was last counted. */
    void count(Attempt attempt) {
        attempt.accountIo((before, now) -> figures.forEach(
                (counter, figure) -> counter.withTag(IMAGE, attempt.job().image())
                        .increment(figure.applyAsDouble(now) - figure.applyAsDouble(before))));
    }

    @Override
    public void register(String image) {
        figures.keySet().forEach(counter -> counter.withTag(IMAGE, image));
    }
}
