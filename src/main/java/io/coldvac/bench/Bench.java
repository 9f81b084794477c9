package io.coldvac.bench;

import io.coldvac.engine.archive.Trees;
import io.coldvac.engine.budget.BudgetLimits;
import io.coldvac.engine.budget.ResourceBudget;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.io.FileStorage;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.kernel.PageChecksum;
import io.coldvac.engine.vacuum.JobControl;
import io.coldvac.engine.work.WorkControl;
import io.coldvac.service.experiment.Variant;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One sitting of the benchmark, with the scratch directory that it removes at the end. */
public final class Bench implements Closeable {
    static final int CORES = Runtime.getRuntime().availableProcessors();

    private final BenchSettings settings;
    private final Consumer<String> log;
    private final Storage storage = new FileStorage();
    private final ResourceBudget budget = new ResourceBudget(BudgetLimits.unlimited());
    private final Programs programs = new Programs();
    private final WorkControl control = new WorkControl();
    private final Variant base;
    private final Installation postgres;
    private final Path directory;
    private volatile WorkControl currentRun = control;

    /** What a suite does with each of its workloads. */
    interface Step {
        void run(Fixture fixture) throws IOException;
    }

    public Bench(BenchSettings settings, Consumer<String> log) throws IOException {
        this.settings = settings;
        this.log = log;
        base = new Variant(settings.options());
        List<Workload> selectable = Stream.concat(CommandSuite.WORKLOADS.stream(), Workload.STANDARD.stream())
                .toList();
        for (String pattern : settings.workloads()) {
            if (selectable.stream().noneMatch(workload -> workload.matches(pattern))) {
                throw new ColdvacException(
                        ErrorCode.INVALID_REQUEST,
                        "No workload matches " + pattern + ". There are "
                                + selectable.stream().map(Workload::name).collect(Collectors.joining(", "))
                                + ".");
            }
        }
        if (settings.cold() && storage.isInMemory(settings.directory())) {
            throw new ColdvacException(
                    ErrorCode.INVALID_REQUEST,
                    settings.directory() + " is in memory and cannot be cold. Give --dir a disk.");
        }
        postgres = new Installation(programs, settings.postgresBin());
        directory = Files.createTempDirectory(settings.directory(), "coldvac-bench-")
                .toRealPath();
        postgres.admit(directory);
    }

    /** The hardware and the method, as a Markdown paragraph. */
    public String describe() throws IOException {
        return String.format(
                Locale.ROOT,
                "%s; Java %s, %s checksums; %d cores (%s); %s, %s; scale %s; median of %d; coldvac options: %s;"
                        + " PostgreSQL settings: %s.\n",
                postgres.version(),
                Runtime.version(),
                PageChecksum.isVectorized() ? "vectorised" : "scalar",
                CORES,
                processor(),
                storage.isInMemory(directory)
                        ? "in memory"
                        : "on disk (" + Files.getFileStore(directory).type() + ")",
                settings.cold() ? "cold" : "warm",
                settings.scale(),
                settings.repeats(),
                base.canonical().isEmpty() ? "defaults" : base.canonical(),
                String.join(", ", Installation.TUNING));
    }

    public Figures run(Suite suite) throws IOException {
        try {
            return suite.run(this);
        } finally {
            // A cancel makes programs fail, and it is the cancel that should be reported.
            control.checkCancelled();
        }
    }

    /** Any thread may call it. */
    public void cancel() {
        control.cancel();
        currentRun.cancel();
        programs.stopAll();
    }

    @Override
    public void close() throws IOException {
        programs.stopAll();
        Trees.delete(directory);
    }

    /** Builds, one at a time, those of the workloads that were asked for. */
    void forEach(List<Workload> workloads, Step step) throws IOException {
        for (Workload workload : workloads) {
            if (settings.includes(workload)) {
                with(workload, step);
            }
        }
    }

    void with(Workload workload, Step step) throws IOException {
        try (Fixture fixture = new Fixture(this, workload.scaled(settings.scale()))) {
            step.run(fixture);
        }
    }

    Variant variant(Map<String, ?> options) {
        return base.with(options);
    }

    JobControl newRun() {
        JobControl run = new JobControl();
        currentRun = run;
        control.checkCancelled();
        return run;
    }

    void log(String message) {
        log.accept(message);
    }

    BenchSettings settings() {
        return settings;
    }

    Storage storage() {
        return storage;
    }

    ResourceBudget budget() {
        return budget;
    }

    Programs programs() {
        return programs;
    }

    WorkControl control() {
        return control;
    }

    Installation postgres() {
        return postgres;
    }

    Path directory() {
        return directory;
    }

    private static String processor() throws IOException {
        Path info = Path.of("/proc/cpuinfo");
        return (Files.exists(info) ? Files.readAllLines(info) : List.<String>of())
                .stream()
                        .filter(line -> line.startsWith("model name"))
                        .map(line -> line.substring(line.indexOf(':') + 1).strip())
                        .findFirst()
                        .orElse(String.valueOf(System.getProperty("os.arch")));
    }
}
