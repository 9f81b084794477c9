package io.coldvac.service.job.type;

import io.coldvac.engine.vacuum.Phase;
import io.coldvac.engine.vacuum.result.RelationResult;
import io.coldvac.engine.vacuum.result.VacuumResult;
import io.coldvac.service.job.ImageMeters;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Meter.MeterProvider;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.HashMap;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import org.springframework.stereotype.Component;

/** What vacuum jobs on this replica achieved. Dry runs achieve nothing, and are not counted. */
@Component
public final class VacuumMetrics implements ImageMeters {
    private static final double MILLIS_PER_SECOND = 1000;

    private final MeterRegistry meters;
    private final Map<MeterProvider<Counter>, ToDoubleFunction<RelationResult>> figures = new HashMap<>();

    VacuumMetrics(MeterRegistry meters) {
        this.meters = meters;
        figures.put(
                Counter.builder("coldvac.vacuum.tables")
                        .description("Tables vacuumed")
                        .withRegistry(meters),
                table -> table.unfinished() ? 0 : 1);
        add("pages", "scanned", RelationResult::pagesScanned);
        add("pages", "changed", RelationResult::pagesChanged);
        add("pages", "truncated", table -> table.pagesBefore() - table.pagesAfter());
        add("tuples", "removed", RelationResult::tuplesRemoved);
        add("tuples", "frozen", RelationResult::tuplesFrozen);
        for (Phase phase : Phase.values()) {
            figures.put(
                    Counter.builder("coldvac.vacuum.phase")
                            .baseUnit("seconds")
                            .description("Time that tables spent in each phase")
                            .tag("phase", phase.label())
                            .withRegistry(meters),
                    table -> table.phaseMillis().getOrDefault(phase.label(), 0.0) / MILLIS_PER_SECOND);
        }
    }

    private void add(String unit, String kind, ToLongFunction<RelationResult> figure) {
        figures.put(
                Counter.builder("coldvac.vacuum." + unit)
                        .description("Heap " + unit + ", by what was done to them")
                        .tag("kind", kind)
                        .withRegistry(meters),
                table -> (double) figure.applyAsLong(table));
    }

    public void record(String image, VacuumResult result) {
        if (!result.dryRun()) {
            figures.forEach((counter, figure) -> counter.withTag(IMAGE, image)
                    .increment(result.relations().stream().mapToDouble(figure).sum()));
        }
    }

    @Override
    public void register(String image) {
        figures.keySet().forEach(counter -> counter.withTag(IMAGE, image));
    }
}
