package io.coldvac.cli;

import io.coldvac.verify.CheckProgress;
import io.coldvac.verify.CheckReport;
import io.coldvac.verify.CheckRequest;
import io.coldvac.verify.Verifier;
import io.coldvac.verify.VerifyResult;
import picocli.CommandLine.Command;

@Command(description = "Check checksums, pages, HOT chains, visibility maps and index entries. Writes nothing.")
final class VerifyCommand extends CheckCommand {
    @Override
    Outcome check(CheckRequest request, CheckProgress progress) {
        VerifyResult result = new Verifier(storage).run(request, control, progress);
        return new Outcome(
                result,
                () -> CheckReport.render(result),
                result.warnings(),
                result.toFailure().stream().toList());
    }
}
