package io.coldvac.cli;

import static java.util.Objects.requireNonNull;

import io.coldvac.cli.flags.OptionFlags;
import io.coldvac.cli.flags.VacuumdbFlags;
import io.coldvac.cli.output.ExitCode;
import io.coldvac.cli.output.Outcome;
import io.coldvac.cli.output.Terminal;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.error.Suggestions;
import io.coldvac.engine.options.Spelling;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The command line. */
@Command(
        name = "coldvac",
        description = "VACUUM for the files of a stopped PostgreSQL cluster.",
        synopsisSubcommandLabel = "COMMAND",
        footer = {
            "",
            "\"coldvac COMMAND --help\" lists a command's flags.",
            "\"coldvac serve [--SETTING=VALUE...]\", or no command at all, starts the service."
        })
public final class Cli {
    private static final String SERVE = "serve";
    private static final Set<String> OWN_FLAGS = Set.of("--help", "--version", ClusterCommand.JSON);
    private static final int HELP_COLUMNS = 100;

    private final Terminal terminal;

    @Option(
            names = {"-?", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    private Cli(Terminal terminal) {
        this.terminal = terminal;
    }

    /** The service's settings if these arguments ask for the service: {@code serve}, or nothing but settings. */
    public static Optional<String[]> serviceArguments(String[] args) {
        boolean named = args.length > 0 && args[0].equals(SERVE);
        String[] rest = Stream.of(args).skip(named ? 1 : 0).toArray(String[]::new);
        return Arrays.stream(rest).allMatch(arg -> arg.startsWith("--") && !OWN_FLAGS.contains(arg))
                ? Optional.of(rest)
                : Optional.empty();
    }

    /** Runs one command in this process and returns its exit code. */
    public static int run(String[] args) {
        return run(args, Terminal.ofProcess());
    }

    /** Every command with its flags, for the man page and the completions. */
    public static CommandLine model() {
        return model(Terminal.ofProcess(), commands());
    }

    static int run(String[] args, Terminal terminal) {
        Map<String, Supplier<Object>> commands = commands();
        // Reading a command's annotations takes time, so only the one that is called for is read.
        if (args.length > 0 && commands.containsKey(args[0])) {
            commands.keySet().retainAll(Set.of(args[0]));
        }
        boolean json = Arrays.asList(args).contains(ClusterCommand.JSON);
        return model(terminal, commands)
                .setOut(terminal.out())
                .setErr(terminal.err())
                .setExpandAtFiles(false)
                .setUsageHelpWidth(HELP_COLUMNS)
                .setUsageHelpLongOptionsMaxWidth(32)
                .setParameterExceptionHandler(
                        (misuse, _) -> Outcome.failed(explain(misuse, args)).print(terminal, json, false))
                .setExecutionExceptionHandler((failure, _, _) ->
                        Outcome.failed(ColdvacException.of(failure)).print(terminal, json, false))
                .execute(asksForHelp(args) ? helpFor(args) : args);
    }

    Terminal terminal() {
        return terminal;
    }

    private static CommandLine model(Terminal terminal, Map<String, Supplier<Object>> commands) {
        CommandLine line = new CommandLine(new Cli(terminal));
        commands.forEach((name, command) -> line.addSubcommand(name, withOptions(command.get())));
        line.getCommandSpec()
                .version("coldvac "
                        + Objects.requireNonNullElse(
                                requireNonNull(Cli.class.getPackage()).getImplementationVersion(), "(unpackaged)"));
        line.getCommandSpec()
                .usageMessage()
                .exitCodeListHeading("%nExit codes:%n")
                .exitCodeList(ExitCode.help());
        return line;
    }

    /** -h means help only at the very end: with a value, it is vacuumdb's host. */
    private static boolean asksForHelp(String[] args) {
        return (args.length > 0 && args[0].equals("help"))
                || (args.length > 0 && args[args.length - 1].equals("-h"))
                || Arrays.equals(args, new String[] {SERVE, "--help"});
    }

    private static String[] helpFor(String[] args) {
        return Stream.concat(
                        Stream.of(args).limit(2).filter(commands()::containsKey).limit(1), Stream.of("--help"))
                .toArray(String[]::new);
    }

    private static Map<String, Supplier<Object>> commands() {
        Map<String, Supplier<Object>> commands = new LinkedHashMap<>();
        commands.put("vacuum", VacuumCommand::new);
        commands.put("verify", VerifyCommand::new);
        commands.put("inspect", InspectCommand::new);
        commands.put("recover", RecoverCommand::new);
        commands.put("slice", SliceCommand::new);
        commands.put("apply", ApplyCommand::new);
        commands.put("bench", BenchCommand::new);
        return commands;
    }

    private static CommandLine withOptions(Object command) {
        CommandLine line = new CommandLine(command);
        CommandSpec spec = line.getCommandSpec();
        spec.usageMessage().abbreviateSynopsis(true).sortOptions(false);
        if (command instanceof ClusterCommand onCluster) {
            OptionFlags.add(spec, onCluster.options());
        }
        return line;
    }

    private static ColdvacException explain(ParameterException misuse, String[] args) {
        CommandSpec command = misuse.getCommandLine().getCommandSpec();
        String message = misuse.getCause() instanceof ColdvacException cause
                ? cause.getMessage()
                : String.valueOf(misuse.getMessage()).replaceFirst("\\.?$", ".");
        if (misuse instanceof UnmatchedArgumentException unmatched
                && !unmatched.getUnmatched().isEmpty()) {
            String word = unmatched.getUnmatched().getFirst().replaceFirst("^(--[^=]*)=.*", "$1");
            if (command.parent() == null) {
                message = args[0].startsWith("--") || args[0].equals(SERVE)
                        ? "A command comes before its flags, and the service's settings take the form --NAME=VALUE."
                        : "Unknown command " + Spelling.quote(word) + "."
                                + Suggestions.didYouMean(word, commands().keySet());
            } else if (word.startsWith("-")) {
                message = "Unknown flag " + word + "."
                        + VacuumdbFlags.advice(word)
                                .orElseGet(() -> word.startsWith("--")
                                        ? Suggestions.didYouMean(
                                                word, command.optionsMap().keySet())
                                        : "");
            }
        }
        return new ColdvacException(
                ErrorCode.INVALID_REQUEST, message + " See \"" + command.qualifiedName() + " --help\".");
    }
}
