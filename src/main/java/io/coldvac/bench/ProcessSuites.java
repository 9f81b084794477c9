package io.coldvac.bench;

import static io.coldvac.bench.Figures.megabytes;
import static io.coldvac.bench.Figures.seconds;
import static io.coldvac.bench.Figures.times;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Memory and start-up, which take a JVM of their own. It runs with default options. */
final class ProcessSuites {
    private static final String SMALL_HEAP = "-Xmx256m";
    private static final int JOBS_TO_WARM = 2;

    private ProcessSuites() {}

    static Figures growth(Bench bench) throws IOException {
        Figures figures = new Figures(
                "Ten times the rows, on scan-1-index",
                "Rows",
                "Time",
                "Growth",
                "Peak resident memory (" + SMALL_HEAP + ")",
                "TID store");
        List<Double> millis = new ArrayList<>();
        for (double factor : List.of(0.25, 2.5)) {
            bench.with(Workload.SCAN_1.scaled(factor), fixture -> {
                millis.add(fixture.compare(List.of(Map.of())).getFirst().totalMillis());
                ChildJvm.Run run = new ChildJvm(bench).vacuum(fixture.freshCopy(), SMALL_HEAP);
                figures.row(
                        String.format(Locale.ROOT, "%,d", fixture.workload().rows()),
                        seconds(millis.getLast()),
                        times(millis.getLast() / millis.getFirst()),
                        megabytes((double) run.peakBytes()),
                        megabytes((double) run.tidStoreBytes()));
            });
        }
        return figures;
    }

    static Figures bigTable(Bench bench) throws IOException {
        Figures figures = new Figures(
                "A large table with " + SMALL_HEAP + ", in one run",
                "Table",
                "Time",
                "Peak resident memory",
                "TID store");
        bench.with(Workload.BIG, fixture -> {
            ChildJvm.Run run = new ChildJvm(bench).vacuum(fixture.original(), SMALL_HEAP);
            figures.row(
                    megabytes((double) run.heapBytes()),
                    seconds(run.jobMillis()),
                    megabytes((double) run.peakBytes()),
                    megabytes((double) run.tidStoreBytes()));
        });
        return figures;
    }

    static Figures firstJob(Bench bench) throws IOException {
        Figures figures = new Figures(
                "A fresh JVM's first job against a warm one, on scan-1-index", "Way in", "First", "Warm", "Difference");
        bench.with(Workload.SCAN_1, fixture -> {
            ChildJvm child = new ChildJvm(bench);
            List<Double> jobs =
                    child.serviceJobs(fixture, JOBS_TO_WARM + bench.settings().repeats());
            double warmService = Figures.median(jobs.subList(JOBS_TO_WARM, jobs.size()));
            double warm = fixture.compare(List.of(Map.of())).getFirst().totalMillis();
            ChildJvm.Run command = child.vacuum(fixture.freshCopy());
            row(figures, "Service, from POST to succeeded", jobs.getFirst(), warmService);
            row(figures, "Command line, the vacuum alone", command.jobMillis(), warm);
            row(figures, "Command line, from start to exit", command.processMillis(), warm);
        });
        return figures;
    }

    private static void row(Figures figures, String way, double first, double warm) {
        figures.row(way, seconds(first), seconds(warm), seconds(first - warm));
    }
}
