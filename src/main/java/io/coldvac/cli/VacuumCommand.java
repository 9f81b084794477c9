package io.coldvac.cli;

import io.coldvac.cli.flags.ReplayFlags;
import io.coldvac.cli.flags.TableFilter;
import io.coldvac.cli.flags.TableFlags;
import io.coldvac.cli.output.Outcome;
import io.coldvac.cli.output.Progress;
import io.coldvac.cli.output.VacuumSummary;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.engine.log.SliceLog;
import io.coldvac.engine.options.JobOptions;
import io.coldvac.engine.options.Options;
import io.coldvac.engine.options.Setting;
import io.coldvac.engine.vacuum.TableProgress;
import io.coldvac.engine.vacuum.Vacuum;
import io.coldvac.engine.vacuum.request.VacuumRequest;
import io.coldvac.engine.vacuum.result.VacuumReport;
import io.coldvac.engine.vacuum.result.VacuumResult;
import io.coldvac.engine.work.Step;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Vacuum a stopped cluster, a database or some tables, in place.")
final class VacuumCommand extends ClusterCommand {

    @Mixin
    private TableFlags selection = new TableFlags();

    @Mixin
    private ReplayFlags replay = new ReplayFlags();

    @Mixin
    private TableFilter filter = new TableFilter();

    @Option(
            names = {"-v", "--verbose"},
            description = "Report on every table, as VACUUM VERBOSE does.")
    private boolean verbose;

    @Override
    List<Setting> options() {
        return Options.ALL.all();
    }

    @Override
    ReplayFlags replayFlags() {
        return replay;
    }

    @Override
    Supplier<Progress> progress() {
        return () -> new Progress(
                control.percent(),
                control.etaSeconds(),
                control.step().map(Step::label).orElse(control.tablesDone() + "/" + control.tablesTotal() + " tables")
                        + control.tables().stream()
                                .max(Comparator.comparingLong(TableProgress::heapBlksTotal))
                                .map(table -> ", " + table.relname() + ": "
                                        + table.phase().label())
                                .orElse(""));
    }

    @Override
    Outcome run(ClusterLocation location, JobOptions options) {
        VacuumRequest request =
                new VacuumRequest(location, selection.database(terminal()), selection.tables(), options.vacuum());
        VacuumResult result = new Vacuum(storage, replay.runOptions(terminal()))
                .run(filter.isSet() ? request.withChooser(filter) : request, control);
        List<ColdvacException> failures = new ArrayList<>(result.failures());
        if (result.cancelled()) {
            failures.add(new ColdvacException(
                    ErrorCode.CANCELLED,
                    "Stopped before the end. Finished work is kept, and PostgreSQL can start."
                            + " Run the command again for the rest."));
        }
        return new Outcome(
                result,
                () -> verbose
                        ? VacuumReport.render(result)
                        : VacuumSummary.render(result, SliceLog.isKeptIn(storage, location.dataDirectory())),
                result.warnings(),
                failures);
    }
}
