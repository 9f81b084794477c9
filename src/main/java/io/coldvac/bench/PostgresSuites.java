package io.coldvac.bench;

import static io.coldvac.bench.Figures.megabytes;
import static io.coldvac.bench.Figures.seconds;
import static io.coldvac.bench.Figures.times;

import io.coldvac.service.experiment.Measurement;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** coldvac beside PostgreSQL. */
final class PostgresSuites {
    private static final List<String> PARALLEL = List.of("--parallel=" + Bench.CORES);

    private PostgresSuites() {}

    /** One side of a race; it returns its time in milliseconds. */
    private interface Contender {
        double run() throws IOException;
    }

    static Figures compare(Bench bench) throws IOException {
        Figures figures = new Figures(
                "coldvac against VACUUM (PARALLEL " + Bench.CORES + ")",
                "Workload",
                "Rows",
                "Read",
                "PostgreSQL",
                "coldvac",
                "Speed-up",
                "With heapVacuumWorkers",
                "Speed-up");
        Map<String, ?> parallelHeap = Map.of("heapVacuumWorkers", Math.max(1, Bench.CORES - 1));
        List<Double> plain = new ArrayList<>();
        List<Double> tuned = new ArrayList<>();
        bench.forEach(Workload.STANDARD, fixture -> {
            Measurement first = fixture.warmUp(Map.of());
            double[] millis = race(
                    bench,
                    () -> fixture.vacuumdb(PARALLEL),
                    () -> fixture.vacuum(Map.of()).totalMillis(),
                    () -> fixture.vacuum(parallelHeap).totalMillis());
            String name = fixture.workload().name();
            figures.row(
                    name,
                    String.format(Locale.ROOT, "%,d", fixture.workload().rows()),
                    megabytes((double) first.io().bytesRead()),
                    seconds(millis[0]),
                    seconds(millis[1]),
                    figures.bar(name, millis[0] / millis[1]),
                    seconds(millis[2]),
                    times(millis[0] / millis[2]));
            if (!name.equals(Workload.WIDE.name())) {
                plain.add(millis[0] / millis[1]);
                tuned.add(millis[0] / millis[2]);
            }
        });
        if (!plain.isEmpty()) {
            figures.row(
                    "Geometric mean, unlogged",
                    "",
                    "",
                    "",
                    "",
                    times(Figures.geometricMean(plain)),
                    "",
                    times(Figures.geometricMean(tuned)));
        }
        return figures;
    }

    static Figures smallTables(Bench bench) throws IOException {
        String jobs = "--jobs=" + Bench.CORES;
        Figures figures = new Figures(
                "A database of small tables against vacuumdb " + jobs, "Tables", "PostgreSQL", "coldvac", "Speed-up");
        bench.with(Workload.SMALL_TABLES, fixture -> {
            fixture.warmUp(Map.of());
            double[] millis = race(
                    bench,
                    () -> fixture.vacuumdb(List.of(jobs)),
                    () -> fixture.vacuum(Map.of()).totalMillis());
            String tables = String.format(Locale.ROOT, "%,d", fixture.workload().rows());
            figures.row(
                    tables,
                    seconds(millis[0]),
                    seconds(millis[1]),
                    figures.bar(tables + " tables", millis[0] / millis[1]));
        });
        return figures;
    }

    static Figures costDelay(Bench bench) throws IOException {
        Figures figures = new Figures(
                "Eight indexes at a cost delay of 2 ms, against serial VACUUM",
                "Cost limit",
                "Serial VACUUM",
                "PARALLEL 7",
                "Speed-up",
                "coldvac, parallel 7",
                "Speed-up",
                "Workers launched");
        bench.with(Workload.WIDE.scaled(0.2), fixture -> {
            fixture.warmUp(Map.of());
            for (int limit : List.of(200, 60)) {
                String[] settings = {
                    "vacuum_cost_delay=2ms", "vacuum_cost_limit=" + limit, "max_parallel_maintenance_workers=7"
                };
                List<Measurement> runs = new ArrayList<>();
                double[] millis = race(
                        bench,
                        () -> fixture.vacuumdb(List.of("--parallel=0"), settings),
                        () -> fixture.vacuumdb(List.of("--parallel=7"), settings),
                        () -> {
                            runs.add(fixture.vacuum(Map.of("costDelay", "2ms", "costLimit", limit, "parallel", 7)));
                            return runs.getLast().totalMillis();
                        });
                figures.row(
                        String.valueOf(limit),
                        seconds(millis[0]),
                        seconds(millis[1]),
                        times(millis[0] / millis[1]),
                        seconds(millis[2]),
                        figures.bar("cost limit " + limit, millis[0] / millis[2]),
                        String.valueOf(Measurement.median(runs).workersLaunched()));
            }
        });
        return figures;
    }

    /** Each contender's median. */
    private static double[] race(Bench bench, Contender... contenders) throws IOException {
        List<List<Double>> millis =
                Stream.of(contenders).<List<Double>>map(_ -> new ArrayList<>()).toList();
        for (int repeat = 0; repeat < bench.settings().repeats(); repeat++) {
            for (int i = 0; i < contenders.length; i++) {
                millis.get(i).add(contenders[i].run());
            }
        }
        return millis.stream().mapToDouble(Figures::median).toArray();
    }
}
