package io.coldvac.engine.admission;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.error.Remedies;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.io.SmallFiles;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ClusterLayout;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.engine.layout.ServerReach;
import io.coldvac.engine.settings.ServerSettings;
import io.coldvac.engine.settings.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Refuses a cluster with prepared transactions. Holding back the horizon would not do: a prepared CREATE INDEX holds
 * TIDs, and is not in pg_index yet.
 *
 * <p>Only PostgreSQL can end them. But a copy that is simply started acts as its original, on that one's data
 * directory, archive and subscriptions. So the advice is a single-user server that leaves postgresql.conf unread.
 */
final class PreparedTransactions {
    private PreparedTransactions() {}

    static void requireNone(Storage storage, ClusterLocation location, ClusterLayout layout, ControlFile control) {
        long count = SmallFiles.list(storage, layout.inside("pg_twophase")).stream()
                .filter(name -> !name.startsWith("."))
                .count();
        if (count > 0) {
            throw new ColdvacException(
                    ErrorCode.PREPARED_TRANSACTIONS,
                    "The cluster has " + count + " prepared " + (count == 1 ? "transaction" : "transactions")
                            + " in pg_twophase, whose rows are neither live nor dead yet. "
                            + advice(storage, location, layout.dataDirectory(), control));
        }
    }

    private static String advice(Storage storage, ClusterLocation location, Path directory, ControlFile control) {
        try {
            ServerReach.check(storage, location, control.version());
        } catch (ColdvacException e) {
            return "Only PostgreSQL can end them, and here it would write to files that are not this cluster's own."
                    + " Mend that, and run coldvac again for the next step. " + e.getMessage();
        }
        ServerSettings settings =
                new ServerSettings(control, Settings.read(storage, location, control.version()), true);
        settings.set("exit_on_error", true);
        // postgresql.auto.conf is still read, and may name libraries, or standbys to wait for.
        settings.set("session_preload_libraries", "");
        settings.set("local_preload_libraries", "");
        settings.set("synchronous_standby_names", "");
        String server = "postgres --single -D " + Remedies.quote(directory) + " "
                + settings.arguments().stream().map(Remedies::quote).collect(Collectors.joining(" "));
        return "The command below lists them, and is safe on a copy that has its original's configuration. Run it as"
                + " the directory's owner, with PostgreSQL " + control.version().major() + " on the PATH. Then run it"
                + " for each transaction, with COMMIT PREPARED 'gid' or ROLLBACK PREPARED 'gid' in place of the SELECT,"
                + " and that transaction's database in place of template1:"
                + Remedies.script(
                        List.of("echo \"SELECT gid, database FROM pg_prepared_xacts\" | " + server + " template1"));
    }
}
