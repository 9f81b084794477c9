package io.coldvac.cli;

import io.coldvac.cli.flags.TableFlags;
import io.coldvac.cli.output.Outcome;
import io.coldvac.engine.check.ReportText;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.engine.options.JobOptions;
import io.coldvac.engine.options.Setting;
import io.coldvac.engine.slice.SliceExport;
import io.coldvac.engine.slice.SliceRequest;
import io.coldvac.engine.slice.SliceSummary;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Copy some tables, with all that vacuuming them needs, into a slice.")
@SuppressWarnings("NullAway.Init")
final class SliceCommand extends ClusterCommand {

    @Mixin
    private TableFlags selection = new TableFlags();

    @Option(
            names = {"-o", "--output"},
            required = true,
            paramLabel = "SLICE",
            description = "A new or empty directory, or a new .tar, .tar.gz or .tar.zst file.")
    private Path output;

    @Override
    List<Setting> options() {
        return List.of();
    }

    @Override
    Outcome run(ClusterLocation location, JobOptions options) {
        SliceSummary slice = new SliceExport(storage)
                .toPath(
                        new SliceRequest(location, selection.database(terminal()), selection.tables()),
                        output,
                        control);
        String text = "Wrote " + output + ": " + String.join(", ", slice.tables()) + " of database " + slice.database()
                + ", " + slice.files() + " files, " + ReportText.size(slice.bytes()) + ".";
        return new Outcome(slice, () -> text, List.of(), List.of());
    }
}
