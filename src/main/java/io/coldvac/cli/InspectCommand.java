package io.coldvac.cli;

import io.coldvac.engine.check.CheckProgress;
import io.coldvac.engine.inspect.InspectReport;
import io.coldvac.engine.check.CheckRequest;
import io.coldvac.engine.inspect.InspectResult;
import io.coldvac.engine.inspect.Inspector;
import picocli.CommandLine.Command;

@Command(description = "Measure dead space, indexes and XID ages. Writes nothing.")
final class InspectCommand extends CheckCommand {
    @Override
    Outcome check(CheckRequest request, CheckProgress progress) {
        InspectResult result = new Inspector(storage).run(request, control, progress);
        return new Outcome(result, () -> InspectReport.render(result), result.warnings(), result.failures());
    }
}
