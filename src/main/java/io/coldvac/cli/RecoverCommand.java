package io.coldvac.cli;

import io.coldvac.cli.output.Outcome;
import io.coldvac.engine.admission.Admission;
import io.coldvac.engine.custody.Recovery;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.engine.options.JobOptions;
import io.coldvac.engine.options.Setting;
import java.util.List;
import picocli.CommandLine.Command;

@Command(description = "Finish what a killed coldvac left half written, so that PostgreSQL can start.")
final class RecoverCommand extends ClusterCommand {

    record Result(boolean recovered) {}

    @Override
    List<Setting> options() {
        return List.of();
    }

    @Override
    Outcome run(ClusterLocation location, JobOptions options) {
        boolean recovered = Recovery.recover(storage, location);
        // Someone may be here because PostgreSQL crashed, not coldvac. Success must mean a cleanly stopped cluster.
        List<ColdvacException> blockers = Admission.assess(storage, location).blockers();
        String text = recovered
                ? "Recovered. The interrupted run's finished work is kept; run it again for the rest."
                : "Nothing to recover: no coldvac run was interrupted here.";
        return recovered
                ? new Outcome(
                        new Result(true),
                        () -> text,
                        blockers.stream().map(ColdvacException::getMessage).toList(),
                        List.of())
                : new Outcome(
                        new Result(false),
                        () -> text,
                        List.of(),
                        blockers.stream().limit(1).toList());
    }
}
