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
    private static final String FULL = "--full";

    /** A logged cluster, and the flags that vacuumdb and coldvac both get. */
    private record Case(Workload workload, boolean checksums, List<String> flags) {
        Case(Workload workload, boolean checksums, String... flags) {
            this(workload, checksums, List.of(flags));
        }

        boolean shrinks() {
            return flags.contains(FULL);
        }
    }

    private static final List<Case> CASES = List.of(
            new Case(cluster("billing", ROWS), true, "--all"),
            new Case(imported("import-freeze", "off"), true, "--all", "--freeze"),
            new Case(imported("import-compressed", "on"), true, "--all", "--freeze"),
            new Case(imported("import-no-checksums", "off"), false, "--all"),
            new Case(cluster("tenants", ROWS / 2), true, "--all"),
            new Case(cluster("empty", 0), true, "--all"),
            new Case(cluster("archive", 1_500_000), true, FULL, "--table=shipments"));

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
            figures.row(
                    "Geometric mean, without empty and archive",
                    "",
                    "",
                    "",
                    times(Figures.geometricMean(speedUps)),
                    "",
                    "");
        }
        return figures;
    }

    private void race(Case race, Fixture fixture) throws IOException {
        if (!race.checksums()) {
            bench.postgres().disableChecksums(fixture.original());
        }
        List<List<String>> ways = race.shrinks() ? List.of(race.flags()) : serverWays(race.flags());
        // Neither side logs the rows of a shrink.
        String[] settings = race.shrinks() ? new String[] {"wal_level=minimal", "max_wal_senders=0"} : new String[0];
        List<String> flags = race.shrinks() ? with(race.flags(), "--wal=none") : race.flags();
        List<List<Lap>> theirs =
                ways.stream().<List<Lap>>map(_ -> new ArrayList<>()).toList();
        List<Lap> ours = new ArrayList<>();
        for (int repeat = 0; repeat < bench.settings().repeats(); repeat++) {
            for (int way = 0; way < ways.size(); way++) {
                theirs.get(way).add(new Lap(fixture.startVacuumdbStop(ways.get(way), settings), fixture.walBytes()));
            }
            ours.add(new Lap(new ChildJvm(bench).timeVacuum(fixture.freshCopy(), flags), fixture.walBytes()));
        }
        fixture.verify();
        Lap server = theirs.stream()
                .map(CommandSuite::median)
                .min(Comparator.comparingDouble(Lap::millis))
                .orElseThrow();
        report(race, fixture.workload(), server, median(ours));
    }

    /** The server is given the better of its times with and without its ring of buffers. */
    private List<List<String>> serverWays(List<String> flags) throws IOException {
        List<String> usual = with(flags, "--jobs=" + Bench.CORES, "--parallel=" + Bench.CORES);
        List<String> noRing = with(usual, "--buffer-usage-limit=0");
        return bench.postgres().major() >= RING_OPTION_SINCE ? List.of(usual, noRing) : List.of(usual);
    }

    private static List<String> with(List<String> flags, String... more) {
        return Stream.concat(flags.stream(), Stream.of(more)).toList();
    }

    private void report(Case race, Workload workload, Lap server, Lap coldvac) {
        double speedUp = server.millis() / coldvac.millis();
        boolean empty = race.workload().rows() == 0;
        bench.log(workload.name() + ": " + times(speedUp));
        figures.row(
                workload.name(),
                empty ? "" : String.format(Locale.ROOT, "%,d", workload.rows()),
                seconds(server.millis()),
                seconds(coldvac.millis()),
                figures.bar(workload.name(), speedUp),
                megabytes((double) server.walBytes()),
                megabytes((double) coldvac.walBytes()));
        if (!empty && !race.shrinks()) {
            speedUps.add(speedUp);
        }
    }

    private static Lap median(List<Lap> laps) {
        return laps.stream()
                .sorted(Comparator.comparingDouble(Lap::millis))
                .toList()
                .get(laps.size() / 2);
    }

    private static Workload cluster(String name, long rows) {
        return new Workload(name, name, rows, Map.of(), List.of());
    }

    private static Workload imported(String name, String walCompression) {
        return new Workload(name, "import", ROWS, Map.of("compression", walCompression), List.of());
    }
}
