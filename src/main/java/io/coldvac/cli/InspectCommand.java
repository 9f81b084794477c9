package io.coldvac.cli;

import io.coldvac.cli.output.Outcome;
import io.coldvac.engine.check.CheckProgress;
import io.coldvac.engine.check.CheckRequest;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.inspect.BloatCsv;
import io.coldvac.engine.inspect.InspectReport;
import io.coldvac.engine.inspect.InspectResult;
import io.coldvac.engine.inspect.Inspector;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(description = "Rank the tables by bloat, and say what to do about it. Writes nothing.")
final class InspectCommand extends CheckCommand {
    @Option(
            names = {"-n", "--limit"},
            paramLabel = "ROWS",
            description = "Only so many tables. Default: " + InspectReport.ROWS + ", or all with --csv or --json.")
    private @Nullable Integer limit;

    @Option(names = "--csv", description = "Print the bloat report as CSV.")
    private boolean csv;

    @Option(
            names = {"-v", "--verbose"},
            description = "Also print the figures of every table and index.")
    private boolean verbose;

    @Override
    Outcome check(CheckRequest request, CheckProgress progress) {
        if (limit != null && limit < 1) {
            throw new ColdvacException(ErrorCode.INVALID_REQUEST, "-n is " + limit + ". Give 1 or more tables.");
        }
        InspectResult result = new Inspector(storage).run(request, control, progress);
        InspectResult limited = limit == null ? result : result.limitedTo(limit);
        int rows = limit == null ? InspectReport.ROWS : limit;
        return new Outcome(
                limited,
                () -> csv
                        ? BloatCsv.render(limited.bloat(), "\n")
                        : InspectReport.render(result, rows, verbose, request.location()),
                result.warnings(),
                result.failures());
    }
}
