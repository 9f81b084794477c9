package io.coldvac.service.experiment;

import io.coldvac.engine.vacuum.Phase;
import io.coldvac.engine.vacuum.result.RelationResult;
import io.coldvac.engine.vacuum.result.VacuumResult;
import io.coldvac.engine.work.IoSummary;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/**
 * The figures of one run, summed over the table and its TOAST table or partitions.
 *
 * @param totalMillis from taking the lock until all is durable
 * @param phaseMillis every phase, by its label
 * @param lockWaitMillis waits for the TID store's lock, summed over workers
 */
public record Measurement(
        double totalMillis,
        Map<String, Double> phaseMillis,
        long tuplesRemoved,
        long pagesChanged,
        int indexRounds,
        long maxDeadTupleBytes,
        int workersLaunched,
        double lockWaitMillis,
        IoSummary io) {

    static Measurement of(VacuumResult result, double totalMillis, double lockWaitMillis) {
        List<RelationResult> tables = result.relations();
        Map<String, Double> phases = new LinkedHashMap<>();
        for (Phase phase : Phase.OF_VACUUM) {
            phases.put(
                    phase.label(),
                    tables.stream()
                            .mapToDouble(table -> table.phaseMillis().getOrDefault(phase.label(), 0.0))
                            .sum());
        }
        return new Measurement(
                totalMillis,
                phases,
                tables.stream().mapToLong(RelationResult::tuplesRemoved).sum(),
                tables.stream().mapToLong(RelationResult::pagesChanged).sum(),
                tables.stream().mapToInt(RelationResult::indexRounds).sum(),
                tables.stream()
                        .mapToLong(RelationResult::maxDeadTupleBytes)
                        .max()
                        .orElse(0),
                tables.stream().mapToInt(RelationResult::workersLaunched).max().orElse(0),
                lockWaitMillis,
                result.io());
    }

    /** Each figure's own median, so the phases need not add up to the total. */
    public static Measurement median(List<Measurement> runs) {
        Map<String, Double> phases = new LinkedHashMap<>();
        Phase.OF_VACUUM.forEach(phase -> phases.put(phase.label(), median(runs, run -> run.millisIn(phase))));
        List<IoSummary> io = runs.stream().map(Measurement::io).toList();
        return new Measurement(
                median(runs, Measurement::totalMillis),
                phases,
                medianCount(runs, Measurement::tuplesRemoved),
                medianCount(runs, Measurement::pagesChanged),
                (int) medianCount(runs, Measurement::indexRounds),
                medianCount(runs, Measurement::maxDeadTupleBytes),
                (int) medianCount(runs, Measurement::workersLaunched),
                median(runs, Measurement::lockWaitMillis),
                new IoSummary(
                        medianCount(io, IoSummary::reads),
                        medianCount(io, IoSummary::bytesRead),
                        medianCount(io, IoSummary::writes),
                        medianCount(io, IoSummary::bytesWritten),
                        medianCount(io, IoSummary::journalBytes),
                        medianCount(io, IoSummary::walBytes),
                        medianCount(io, IoSummary::syncs),
                        median(io, IoSummary::readWaitMillis),
                        median(io, IoSummary::writeWaitMillis),
                        median(io, IoSummary::delayMillis)));
    }

    private static <T> double median(List<T> runs, ToDoubleFunction<T> figure) {
        double[] sorted = runs.stream().mapToDouble(figure).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    private static <T> long medianCount(List<T> runs, ToDoubleFunction<T> figure) {
        return Math.round(median(runs, figure));
    }

    public double millisIn(Phase phase) {
        return phaseMillis.getOrDefault(phase.label(), 0.0);
    }
}
