package io.coldvac.cli.flags;

import io.coldvac.cli.output.Terminal;
import io.coldvac.engine.admission.Admission;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.error.Remedies;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.engine.server.PostgresPrograms;
import io.coldvac.engine.server.RunOptions;
import io.coldvac.engine.server.WalReplay;
import io.coldvac.engine.work.WorkControl;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Whether PostgreSQL recovers the directory before the command's own work, and with which programs. */
public final class ReplayFlags {
    private static final String PG_BIN = "--pg-bin";

    @Option(
            names = "--recover",
            description = "First have PostgreSQL recover a crashed cluster, a snapshot, a backup or a standby, which"
                    + " is promoted. This writes to the directory, and runs its restore_command if it has one.")
    private boolean recover;

    @Option(
            names = PG_BIN,
            paramLabel = "DIR",
            description = "Where PostgreSQL's programs of the cluster's version are, for --recover and --analyze."
                    + " Default: on the PATH, or where packages put them.")
    private @Nullable Path binaries;

    /** Returns whether PostgreSQL had anything to do. */
    public boolean replay(
            Storage storage, ClusterLocation location, boolean dryRun, Terminal terminal, WorkControl work) {
        if (!recover || !WalReplay.isNeeded(Admission.assess(storage, location).state())) {
            return false;
        }
        if (dryRun) {
            throw new ColdvacException(
                    ErrorCode.INVALID_REQUEST,
                    "--recover would change the directory, and --dry-run promises not to. Recover it first:\n  "
                            + Remedies.recover(location.dataDirectory()));
        }
        return new WalReplay(storage, location, runOptions(terminal)).run(work);
    }

    public RunOptions runOptions(Terminal terminal) {
        return new RunOptions(programs(terminal), "nobody", null, terminal.environment());
    }

    /** What another command needs to run the same programs. */
    public String flags() {
        return binaries == null ? "" : " " + PG_BIN + " " + Remedies.quote(binaries.toAbsolutePath());
    }

    private PostgresPrograms programs(Terminal terminal) {
        return binaries == null
                ? PostgresPrograms.onPath(terminal.variable("PATH").orElse(""), PG_BIN + " ")
                : PostgresPrograms.in(List.of(binaries.toAbsolutePath()), PG_BIN + " ");
    }
}
