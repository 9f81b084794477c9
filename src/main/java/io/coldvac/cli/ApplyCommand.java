package io.coldvac.cli;

import io.coldvac.cli.output.Outcome;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.engine.options.JobOptions;
import io.coldvac.engine.options.Options;
import io.coldvac.engine.options.Setting;
import io.coldvac.engine.slice.ApplyResult;
import io.coldvac.engine.slice.SliceApply;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(description = "Put a vacuumed slice back into the unchanged cluster that it came from.")
@SuppressWarnings("NullAway.Init")
final class ApplyCommand extends ClusterCommand {

    @Option(
            names = {"-s", "--slice"},
            required = true,
            paramLabel = "SLICE",
            description = "The slice: a directory or an archive.")
    private Path slice;

    @Override
    List<Setting> options() {
        return List.of(Options.WAL, Options.IGNORE_INCONSISTENCY);
    }

    @Override
    Outcome run(ClusterLocation location, JobOptions options) {
        ApplyResult result = new SliceApply(storage, options.vacuum().ignoreInconsistency())
                .run(slice, location, options.vacuum().wal(), control);
        String text =
                "Applied " + String.join(", ", result.tables()) + ": " + result.pagesWritten() + " pages written.";
        return new Outcome(result, () -> text, result.warnings(), List.of());
    }
}
