package io.coldvac.cli.output;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a command has to tell.
 *
 * @param result for {@code --json}
 * @param text for people; it is made only if it is printed
 * @param failures the first one decides the exit code
 */
public record Outcome(
        @Nullable Object result, Supplier<String> text, List<String> warnings, List<ColdvacException> failures) {
    public static Outcome failed(ColdvacException failure) {
        return new Outcome(null, () -> "", List.of(), List.of(failure));
    }

    ExitCode exitCode() {
        if (failures.isEmpty()) {
            return ExitCode.OK;
        }
        ColdvacException first = failures.getFirst();
        return result == null && isIncompleteDirectory(first) ? ExitCode.REFUSED : ExitCode.of(first.code());
    }

    /** No table was looked at, so none was found damaged and none was finished. */
    private static boolean isIncompleteDirectory(ColdvacException failure) {
        return failure.relation() == null
                && (failure.code() == ErrorCode.MISSING_FILE
                        || failure.code() == ErrorCode.TRANSACTION_STATUS_MISSING
                        || "PG_VERSION".equals(failure.file()));
    }

    public int print(Terminal terminal, boolean json, boolean quiet) {
        return print(terminal, json, quiet, List.of());
    }

    /** {@code said} are the warnings that were printed while the command ran. */
    public int print(Terminal terminal, boolean json, boolean quiet, List<String> said) {
        if (json) {
            terminal.out().println(JsonOutput.render(this));
        }
        String report = json || quiet || result == null ? "" : text.get().stripTrailing();
        if (!report.isEmpty()) {
            terminal.out().println(Terminal.printable(report));
        }
        warnings.stream()
                .filter(warning -> !report.contains(warning) && !said.contains(warning))
                .forEach(warning -> terminal.say("warning: " + warning));
        for (ColdvacException failure : failures) {
            terminal.say("error: " + failure.getMessage());
            if (failure.code() == ErrorCode.INTERNAL_ERROR) {
                failure.printStackTrace(terminal.err());
            }
        }
        return exitCode().number();
    }
}
