package io.coldvac.bench;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * How the benchmark is run.
 *
 * @param directory where the clusters are built, and so what storage is measured
 * @param scale multiplies the rows of every workload
 * @param cold whether a copy's files are dropped from the OS cache before each run
 * @param workloads name patterns with {@code *}; none means all that a suite has
 * @param options for every coldvac run, under what a suite sets itself
 */
public record BenchSettings(
        Path postgresBin,
        Path directory,
        double scale,
        int repeats,
        boolean cold,
        List<String> workloads,
        Map<String, String> options) {

    boolean includes(Workload workload) {
        return workloads.isEmpty() || workloads.stream().anyMatch(workload::matches);
    }
}
