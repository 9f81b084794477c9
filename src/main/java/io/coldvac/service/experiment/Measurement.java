package io.coldvac.service.experiment;

import io.coldvac.engine.vacuum.Phase;
import io.coldvac.engine.vacuum.RelationResult;
import io.coldvac.engine.vacuum.VacuumResult;
import io.coldvac.engine.work.IoSummary;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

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

    /** The run with the middle total, or the slower of the middle two. Being a real run, its figures add up. */
    public static Measurement median(List<Measurement> runs) {
        return runs.stream()
                .sorted(Comparator.comparingDouble(Measurement::totalMillis))
                .toList()
                .get(runs.size() / 2);
    }

    public double millisIn(Phase phase) {
        return phaseMillis.getOrDefault(phase.label(), 0.0);
    }
}
