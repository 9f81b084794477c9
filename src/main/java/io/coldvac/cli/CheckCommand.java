package io.coldvac.cli;

import io.coldvac.cli.flags.ReplayFlags;
import io.coldvac.cli.flags.TableFlags;
import io.coldvac.cli.output.Outcome;
import io.coldvac.cli.output.Progress;
import io.coldvac.engine.check.CheckProgress;
import io.coldvac.engine.check.CheckRequest;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.engine.options.JobOptions;
import io.coldvac.engine.options.Setting;
import io.coldvac.engine.work.Step;
import java.util.List;
import java.util.function.Supplier;
import picocli.CommandLine.Mixin;

/** What verify and inspect share. */
abstract class CheckCommand extends ClusterCommand {
    private final CheckProgress progress = new CheckProgress();

    @Mixin
    private TableFlags selection = new TableFlags();

    @Mixin
    private ReplayFlags replay = new ReplayFlags();

    abstract Outcome check(CheckRequest request, CheckProgress progress);

    @Override
    List<Setting> options() {
        return SCAN_OPTIONS;
    }

    @Override
    final ReplayFlags replayFlags() {
        return replay;
    }

    @Override
    final Supplier<Progress> progress() {
        return () -> new Progress(
                progress.percent(),
                progress.etaSeconds(),
                control.step().map(Step::label).orElse(progress.tablesDone() + "/" + progress.tablesTotal() + " tables")
                        + (progress.relation() == null ? "" : ", " + progress.relation()));
    }

    @Override
    final Outcome run(ClusterLocation location, JobOptions options) {
        return check(
                new CheckRequest(
                        location,
                        selection.database(terminal()),
                        selection.tables(),
                        options.vacuum().scan(),
                        options.vacuum().ignoreInconsistency()),
                progress);
    }
}
