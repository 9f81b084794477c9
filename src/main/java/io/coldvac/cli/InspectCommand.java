package io.coldvac.cli;

import io.coldvac.verify.CheckProgress;
import io.coldvac.verify.CheckReport;
import io.coldvac.verify.CheckRequest;
import io.coldvac.verify.InspectResult;
import io.coldvac.verify.Inspector;
import picocli.CommandLine.Command;

@Command(description = "Measure dead space, indexes and XID ages. Writes nothing.")
final class InspectCommand extends CheckCommand {
    @Override
    Outcome check(CheckRequest request, CheckProgress progress) {
        InspectResult result = new Inspector(storage).run(request, control, progress);
        return new Outcome(result, () -> CheckReport.render(result), result.warnings(), result.failures());
    }
}
