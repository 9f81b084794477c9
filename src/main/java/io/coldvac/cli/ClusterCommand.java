package io.coldvac.cli;

import io.coldvac.cli.flags.DirectoryFlags;
import io.coldvac.cli.flags.OptionFlags;
import io.coldvac.cli.flags.ReplayFlags;
import io.coldvac.cli.output.Outcome;
import io.coldvac.cli.output.Progress;
import io.coldvac.cli.output.ProgressDisplay;
import io.coldvac.cli.output.Terminal;
import io.coldvac.cli.process.CleanStop;
import io.coldvac.cli.process.CompilerChoice;
import io.coldvac.engine.admission.Admission;
import io.coldvac.engine.budget.BudgetLimits;
import io.coldvac.engine.budget.ResourceBudget;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.Remedies;
import io.coldvac.engine.io.FileStorage;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.engine.options.JobOptions;
import io.coldvac.engine.options.Measure;
import io.coldvac.engine.options.Options;
import io.coldvac.engine.options.Setting;
import io.coldvac.engine.vacuum.JobControl;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

/** What the commands on a data directory share: options, the budget, progress, a clean stop and their output. */
@SuppressWarnings("NullAway.Init")
abstract class ClusterCommand implements Callable<Integer> {
    static final String JSON = "--json";

    /** The options of a command that only reads. */
    static final List<Setting> SCAN_OPTIONS = List.of(
            Options.PARALLEL,
            Options.CHUNK_BLOCKS,
            Options.IO_CONCURRENCY,
            Options.IO_COMBINE_LIMIT,
            Options.BUFFER_USAGE_LIMIT,
            Options.COST_DELAY,
            Options.COST_LIMIT,
            Options.MAX_BYTES_PER_SECOND);

    private static final Measure TIMEOUT = Measure.time("s", "1ms", "365d");

    final Storage storage = new FileStorage();
    final JobControl control = new JobControl();

    @Spec
    private CommandSpec spec;

    @ParentCommand
    private Cli cli;

    @Mixin
    private DirectoryFlags directory;

    @Option(names = JSON, description = "Print the result, or the error, as one JSON document.")
    private boolean json;

    @Option(
            names = {"-q", "--quiet"},
            description = "Print only warnings and errors.")
    private boolean quiet;

    @Option(
            names = "--progress",
            negatable = true,
            description = "Show progress: a bar on a terminal, else a line every 10 s. Default: on a terminal.")
    private @Nullable Boolean progress;

    @Option(names = "--timeout", paramLabel = "TIME", description = "Stop cleanly after this long, such as 90s or 2h.")
    private @Nullable String timeout;

    /** The job options that this command has flags for. */
    abstract List<Setting> options();

    abstract Outcome run(ClusterLocation location, JobOptions options);

    /** Null if the command has no --recover. */
    @Nullable
    ReplayFlags replayFlags() {
        return null;
    }

    /** Null if the command cannot tell how far it is. */
    @Nullable
    Supplier<Progress> progress() {
        return null;
    }

    final Terminal terminal() {
        return cli.terminal();
    }

    @Override
    public final Integer call() {
        try (CleanStop _ = new CleanStop(terminal(), control::cancel)) {
            // On a terminal, the progress bar may hold the line.
            control.onWarning(warning -> {
                ProgressDisplay.clear(terminal());
                terminal().say("warning: " + warning);
            });
            return attempt().print(terminal(), json, quiet, control.warnings());
        }
    }

    private Outcome attempt() {
        try {
            JobOptions options = OptionFlags.read(spec, options());
            startTimer();
            ClusterLocation location = directory.locate(terminal());
            CompilerChoice.fitTo(location);
            if (!Files.exists(location.dataDirectory().resolve("PG_VERSION"))) {
                // A command begins by locking that file. Admission knows better what was given in a cluster's place.
                Admission.admit(storage, location);
            }
            try {
                return replayAndRun(location, options);
            } catch (ColdvacException refusal) {
                throw withOwnRemedy(refusal, location, options);
            }
        } catch (RuntimeException | OutOfMemoryError e) {
            return Outcome.failed(ColdvacException.of(e));
        }
    }

    private Outcome replayAndRun(ClusterLocation location, JobOptions options) {
        ReplayFlags flags = replayFlags();
        if (flags != null
                && flags.replay(storage, location, options.vacuum().dryRun(), terminal(), control)
                && !quiet) {
            terminal().say("PostgreSQL has recovered the cluster");
        }
        try (ResourceBudget.Lease _ = new ResourceBudget(BudgetLimits.unlimited())
                        .join(control, options.vacuum().parallel(), options.throttle());
                ProgressDisplay _ = display()) {
            return run(location, options);
        }
    }

    /** The command that a refusal prints is the user's own with --recover, where that can work. */
    private ColdvacException withOwnRemedy(ColdvacException refusal, ClusterLocation location, JobOptions options) {
        String general = Remedies.recover(location.dataDirectory());
        if (!refusal.getMessage().endsWith(general)) {
            return refusal;
        }
        ReplayFlags flags = replayFlags();
        String own = general + location.flags() + (flags == null ? "" : flags.flags());
        if (flags != null && !options.vacuum().dryRun()) {
            own = "coldvac " + spec.name() + " --recover"
                    + (directory.isNamed() ? "" : " " + Remedies.quote(location.dataDirectory()))
                    + spec.commandLine().getParseResult().originalArgs().stream()
                            .skip(1)
                            .filter(word -> !word.matches("--recover(=.*)?"))
                            .map(word -> " " + Remedies.quote(word))
                            .collect(Collectors.joining());
        }
        return new ColdvacException(refusal.code(), refusal.getMessage().replace(general, own), refusal);
    }

    private void startTimer() {
        if (timeout != null) {
            long micros = TIMEOUT.amount(TIMEOUT.require("--timeout", timeout));
            CompletableFuture.delayedExecutor(micros, TimeUnit.MICROSECONDS, Runnable::run)
                    .execute(control::cancel);
        }
    }

    private @Nullable ProgressDisplay display() {
        Supplier<Progress> source = progress();
        boolean wanted = progress == null ? terminal().interactive() && !quiet : progress;
        return wanted && source != null ? new ProgressDisplay(terminal(), source) : null;
    }
}
