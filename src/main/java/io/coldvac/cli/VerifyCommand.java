package io.coldvac.cli;

import io.coldvac.cli.output.Outcome;
import io.coldvac.engine.check.CheckProgress;
import io.coldvac.engine.check.CheckRequest;
import io.coldvac.engine.options.Options;
import io.coldvac.engine.options.Setting;
import io.coldvac.engine.verify.CheckReport;
import io.coldvac.engine.verify.Verifier;
import io.coldvac.engine.verify.VerifyResult;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

@Command(description = "Check checksums, pages, HOT chains, visibility maps and index entries. Writes nothing.")
final class VerifyCommand extends CheckCommand {
    @Override
    List<Setting> options() {
        return Stream.concat(super.options().stream(), Stream.of(Options.IGNORE_INCONSISTENCY))
                .toList();
    }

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
