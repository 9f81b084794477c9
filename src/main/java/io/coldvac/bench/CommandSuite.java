package io.coldvac.bench;

import static io.coldvac.bench.Figures.megabytes;
import static io.coldvac.bench.Figures.seconds;
import static io.coldvac.bench.Figures.times;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** What a user waits for: all of {@code coldvac vacuum}, against starting the server, vacuumdb, and stopping it. */
final class CommandSuite {
    private static final long ROWS = 10_000_000;
    private static final int RING_OPTION_SINCE = 16;
    private static final Workload EMPTY = new Workload("empty", "empty", 0, Map.of(), List.of());

    /** A logged cluster, and whether both sides are asked to freeze it. */
    private record Case(Workload workload, boolean checksums, boolean freeze) {}

    private static final List<Case> CASES = List.of(
            new Case(new Workload("billing", "billing", ROWS, Map.of(), List.of()), true, false),
            new Case(imported("import-freeze", "off"), true, true),
            new Case(imported("import-compressed", "on"), true, true),
            new Case(imported("import-no-checksums", "off"), false, false),
            new Case(new Workload("tenants", "tenants", ROWS, Map.of(), List.of()), true, false),
            new Case(EMPTY, true, false));

    static final List<Workload> WORKLOADS = CASES.stream().map(Case::workload).toList();

    private record Lap(double millis, long walBytes) {}

    private final Bench bench;
    private final List<Double> speedUps = new ArrayList<>();
    private final Figures figures = new Figures(
            "The whole command against starting the server, vacuumdb and stopping it",
            "Workload",
            "Rows",
            "PostgreSQL",
            "coldvac",
            "Speed-up",
            "PostgreSQL's WAL",
            "coldvac's WAL");

    CommandSuite(Bench bench) {
        this.bench = bench;
    }

    Figures run() throws IOException {
        for (Case each : CASES) {
            bench.forEach(List.of(each.workload()), fixture -> race(each, fixture));
        }
        if (!speedUps.isEmpty()) {
            figures.row("Geometric mean, without empty", "", "", "", times(Figures.geometricMean(speedUps)), "", "");
        }
        return figures;
    }

    private void race(Case race, Fixture fixture) throws IOException {
        if (!race.checksums()) {
            bench.postgres().disableChecksums(fixture.original());
        }
        List<String> flags = race.freeze() ? List.of("--all", "--freeze") : List.of("--all");
        List<List<String>> ways = serverWays(flags);
        List<List<Lap>> theirs =
                ways.stream().<List<Lap>>map(_ -> new ArrayList<>()).toList();
        List<Lap> ours = new ArrayList<>();
        for (int repeat = 0; repeat < bench.settings().repeats(); repeat++) {
            for (int way = 0; way < ways.size(); way++) {
                theirs.get(way).add(new Lap(fixture.startVacuumdbStop(ways.get(way)), fixture.walBytes()));
            }
            ours.add(new Lap(new ChildJvm(bench).timeVacuum(fixture.freshCopy(), flags), fixture.walBytes()));
        }
        fixture.verify();
        Lap server = theirs.stream()
                .map(CommandSuite::median)
                .min(Comparator.comparingDouble(Lap::millis))
                .orElseThrow();
        report(fixture.workload(), server, median(ours));
    }

    /** The server is given the better of its times with and without its ring of buffers. */
    private List<List<String>> serverWays(List<String> flags) throws IOException {
        List<String> usual = Stream.concat(
                        flags.stream(), Stream.of("--jobs=" + Bench.CORES, "--parallel=" + Bench.CORES))
                .toList();
        List<String> noRing = Stream.concat(usual.stream(), Stream.of("--buffer-usage-limit=0"))
                .toList();
        return bench.postgres().major() >= RING_OPTION_SINCE ? List.of(usual, noRing) : List.of(usual);
    }

    private void report(Workload workload, Lap server, Lap coldvac) {
        double speedUp = server.millis() / coldvac.millis();
        boolean empty = workload.name().equals(EMPTY.name());
        figures.row(
                workload.name(),
                empty ? "" : String.format(Locale.ROOT, "%,d", workload.rows()),
                seconds(server.millis()),
                seconds(coldvac.millis()),
                figures.bar(workload.name(), speedUp),
                megabytes((double) server.walBytes()),
                megabytes((double) coldvac.walBytes()));
        if (!empty) {
            speedUps.add(speedUp);
        }
    }

    private static Lap median(List<Lap> laps) {
        return laps.stream()
                .sorted(Comparator.comparingDouble(Lap::millis))
                .toList()
                .get(laps.size() / 2);
    }

    private static Workload imported(String name, String walCompression) {
        return new Workload(name, "import", ROWS, Map.of("compression", walCompression), List.of());
    }
}
