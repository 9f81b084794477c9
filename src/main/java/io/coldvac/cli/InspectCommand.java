package io.coldvac.cli;

import io.coldvac.engine.verify.CheckProgress;
import io.coldvac.engine.verify.CheckReport;
import io.coldvac.engine.verify.CheckRequest;
import io.coldvac.engine.verify.InspectResult;
import io.coldvac.engine.verify.Inspector;
import picocli.CommandLine.Command;

@Command(description = "Measure dead space, indexes and XID ages. Writes nothing.")
final class InspectCommand extends CheckCommand {
    @Override
    Outcome check(CheckRequest request, CheckProgress progress) {
        InspectResult result = new Inspector(storage).run(request, control, progress);
        return new Outcome(result, () -> CheckReport.render(result), result.warnings(), result.failures());
    }
}
