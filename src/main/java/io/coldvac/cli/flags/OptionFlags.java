package io.coldvac.cli.flags;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.options.JobOptions;
import io.coldvac.engine.options.OptionParser;
import io.coldvac.engine.options.Options;
import io.coldvac.engine.options.Setting;
import io.coldvac.engine.options.ValueTypes;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Gives a command one flag for each job option that it takes, and vacuumdb's flags for the same things. */
public final class OptionFlags {
    private static final Map<String, String> SHORT_NAMES =
            Map.of("--full", "-f", "--freeze", "-F", "--analyze", "-z", "--parallel", "-P");
    private static final List<Shorthand> SHORTHANDS = List.of(
            new Shorthand("--no-truncate", Options.TRUNCATE, false),
            new Shorthand("--no-process-toast", Options.PROCESS_TOAST, false),
            new Shorthand("--no-index-cleanup", Options.INDEX_CLEANUP, false),
            new Shorthand("--force-index-cleanup", Options.INDEX_CLEANUP, true),
            new Shorthand("--no-failsafe", Options.FAILSAFE, false));
    private static final String JOBS = "--jobs";

    private record Shorthand(String flag, Setting option, boolean value) {}

    private OptionFlags() {}

    public static void add(CommandSpec command, List<Setting> options) {
        for (Setting option : options) {
            command.addOption(flagFor(option));
            if (option.name().equals(Options.PARALLEL.name())) {
                command.addOption(OptionSpec.builder("-j", JOBS)
                        .type(String.class)
                        .paramLabel("THREADS")
                        .description("Threads in all, for tables side by side and within one: --parallel plus 1.")
                        .build());
            }
            for (Shorthand shorthand : SHORTHANDS) {
                if (shorthand.option().name().equals(option.name())) {
                    command.addOption(OptionSpec.builder(shorthand.flag())
                            .description("The same as " + name(option) + (shorthand.value() ? "=on." : "=off."))
                            .build());
                }
            }
        }
    }

    /** The options that were typed. */
    public static JobOptions read(CommandSpec command, List<Setting> options) {
        Map<String, Object> given = new LinkedHashMap<>();
        for (Setting option : options) {
            Object value = typed(command, name(option));
            if (value != null) {
                given.put(option.name(), option.type().require(name(option), value));
            }
        }
        for (Shorthand shorthand : SHORTHANDS) {
            if (typed(command, shorthand.flag()) != null) {
                Setting option = shorthand.option();
                Object value = option.type().require(shorthand.flag(), shorthand.value());
                if (!given.getOrDefault(option.name(), value).equals(value)) {
                    throw new ColdvacException(
                            ErrorCode.INVALID_OPTION, shorthand.flag() + " contradicts another flag. Keep one.");
                }
                given.put(option.name(), value);
            }
        }
        Object jobs = typed(command, JOBS);
        if (jobs != null) {
            // As in vacuumdb, each of the jobs has its own parallel workers.
            int threads = (Integer) ValueTypes.integer(1, Options.MAX_WORKERS).require(JOBS, jobs);
            int workers = threads * (1 + Options.PARALLEL.integer(given, 0)) - 1;
            given.put(Options.PARALLEL.name(), Math.min(workers, Options.MAX_WORKERS));
        }
        return OptionParser.parse(given);
    }

    private static @Nullable Object typed(CommandSpec command, String flag) {
        OptionSpec matched = command.commandLine().getParseResult().matchedOption(flag);
        if (matched == null) {
            return null;
        }
        Object value = matched.getValue();
        // Picocli refuses any other flag that is repeated, but lets a map's last entry win.
        if (value instanceof Map<?, ?> tables
                && tables.size() < matched.originalStringValues().size()) {
            throw new ColdvacException(ErrorCode.INVALID_OPTION, flag + " is given twice for one table. Keep one.");
        }
        return value;
    }

    private static OptionSpec flagFor(Setting option) {
        String shortName = SHORT_NAMES.get(name(option));
        OptionSpec.Builder flag = OptionSpec.builder(
                        shortName == null ? new String[] {name(option)} : new String[] {shortName, name(option)})
                .description(option.description());
        return switch (option.type().jsonType()) {
            // A switch takes a value only after "=", so that DATA_DIR can follow it.
            case "boolean" ->
                flag.type(Boolean.class)
                        .converters(text -> option.type().require(name(option), text))
                        .build();
            case "object" ->
                flag.type(Map.class)
                        .auxiliaryTypes(String.class, String.class)
                        .paramLabel("TABLE=N")
                        .build();
            case "integer" -> flag.type(String.class).paramLabel("N").build();
            default -> flag.type(String.class).paramLabel("VALUE").build();
        };
    }

    private static String name(Setting option) {
        return Setting.flag(option.name());
    }
}
