package io.coldvac.cli;

import io.coldvac.bench.Bench;
import io.coldvac.bench.BenchSettings;
import io.coldvac.bench.Figures;
import io.coldvac.bench.Suite;
import io.coldvac.bench.SvgChart;
import io.coldvac.cli.output.ExitCode;
import io.coldvac.cli.output.Terminal;
import io.coldvac.cli.process.CleanStop;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.error.Suggestions;
import io.coldvac.engine.options.Spelling;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(description = "Measure coldvac beside a real PostgreSQL, on workloads that it builds. Prints Markdown.")
@SuppressWarnings("NullAway.Init")
final class BenchCommand implements Callable<Integer> {
    private static final String ALL = "all";

    @ParentCommand
    private Cli cli;

    @Parameters(
            paramLabel = "SUITE",
            description = "command (from start to exit, on logged tables), compare (the warm engine; the default),"
                    + " small-tables, cost-delay, threads, chunks, tid-store, lookup,"
                    + " streaming, journal, throttle, growth, big-table, first-job, or all.")
    private List<String> suites = List.of(Suite.COMPARE.label());

    @Option(
            names = "--pg-bin",
            paramLabel = "DIR",
            description = "PostgreSQL's programs, with contrib. Default: PG_BIN.")
    private @Nullable Path postgresBin;

    @Option(
            names = "--dir",
            paramLabel = "DIR",
            description = "Where to build; /dev/shm is in memory. Default: /var/tmp.")
    private Path directory = Path.of("/var/tmp");

    @Option(names = "--cold", description = "Drop the files from the OS cache before each run.")
    private boolean cold;

    @Option(names = "--scale", paramLabel = "FACTOR", description = "Multiplies the rows of all workloads. Default: 1.")
    private double scale = 1;

    @Option(names = "--repeats", paramLabel = "N", description = "Runs for each median. Default: 3.")
    private int repeats = 3;

    @Option(
            names = {"-w", "--workload"},
            paramLabel = "NAME",
            description = "Only these workloads, such as 'scan-*'.")
    private List<String> workloads = new ArrayList<>();

    @Option(names = "--set", paramLabel = "OPTION=VALUE", description = "An option of a job or an experiment.")
    private Map<String, String> options = new LinkedHashMap<>();

    @Option(names = "--svg", paramLabel = "FILE", description = "Also draw the speed-ups as a chart.")
    private @Nullable Path svg;

    @Override
    public Integer call() {
        Terminal terminal = cli.terminal();
        List<Suite> chosen = suites.stream().flatMap(BenchCommand::named).toList();
        AtomicReference<@Nullable Bench> running = new AtomicReference<>();
        try (CleanStop _ = new CleanStop(
                        terminal, () -> Optional.ofNullable(running.get()).ifPresent(Bench::cancel));
                Bench bench = new Bench(settings(terminal), terminal::say)) {
            running.set(bench);
            terminal.out().println(bench.describe());
            List<Figures> results = new ArrayList<>();
            for (Suite suite : chosen) {
                results.add(bench.run(suite));
                terminal.out().println(results.getLast().toMarkdown());
            }
            if (svg != null) {
                Files.writeString(svg, SvgChart.render(results));
            }
            return ExitCode.OK.number();
        } catch (IOException e) {
            throw new ColdvacException(ErrorCode.IO_ERROR, "The benchmark failed: " + e + ".", e);
        }
    }

    private BenchSettings settings(Terminal terminal) {
        if (!(scale > 0 && scale <= 100) || repeats < 1) {
            throw invalid("--scale must be above 0 and at most 100, and --repeats at least 1.");
        }
        if (!Files.isDirectory(directory)) {
            throw invalid(directory + " is not a directory. Give --dir one that exists.");
        }
        if (svg != null && !Files.isDirectory(svg.toAbsolutePath().resolveSibling("."))) {
            throw invalid("The directory of " + svg + " does not exist. Make it first.");
        }
        Path bin = Optional.ofNullable(postgresBin)
                .or(() -> terminal.variable("PG_BIN").map(Path::of))
                .orElseThrow(() -> invalid("The benchmark needs PostgreSQL. Give --pg-bin its bin directory."));
        return new BenchSettings(bin, directory, scale, repeats, cold, workloads, options);
    }

    private static Stream<Suite> named(String name) {
        List<String> labels = Stream.of(Suite.values()).map(Suite::label).toList();
        if (!name.equals(ALL) && !labels.contains(name)) {
            throw invalid("Unknown suite " + Spelling.quote(name) + "." + Suggestions.didYouMean(name, labels)
                    + " See \"coldvac bench --help\".");
        }
        return Stream.of(Suite.values()).filter(suite -> name.equals(ALL) || name.equals(suite.label()));
    }

    private static ColdvacException invalid(String message) {
        return new ColdvacException(ErrorCode.INVALID_REQUEST, message);
    }
}
