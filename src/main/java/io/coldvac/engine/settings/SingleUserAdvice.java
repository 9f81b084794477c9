package io.coldvac.engine.settings;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.Remedies;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ClusterLayout;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.engine.layout.ServerReach;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Tells the user how to run a statement that only PostgreSQL can. A copy that is simply started acts as its original,
 * on that one's data directory, archive and subscriptions. So the advice is a single-user server that leaves
 * postgresql.conf unread.
 */
public record SingleUserAdvice(Storage storage, ClusterLocation location, ClusterLayout layout, ControlFile control) {
    /**
     * Whole sentences, and then the command.
     *
     * @param effect what the command does, such as "lists them"
     * @param more sentences on what comes after it, each with a leading space
     * @param input a shell command that prints the statement
     */
    public String text(String effect, String more, String input) {
        try {
            ServerReach.check(storage, location, control.version());
        } catch (ColdvacException e) {
            return "That takes PostgreSQL, and here it would write to files that are not this cluster's own."
                    + " Mend that, and run coldvac again for the next step. " + e.getMessage();
        }
        ServerSettings settings =
                new ServerSettings(control, Settings.read(storage, location, control.version()), true);
        settings.set("exit_on_error", true);
        // postgresql.auto.conf is still read, and may name libraries, or standbys to wait for.
        settings.set("session_preload_libraries", "");
        settings.set("local_preload_libraries", "");
        settings.set("synchronous_standby_names", "");
        settings.set("default_transaction_read_only", false);
        String server = "postgres --single -D " + Remedies.quote(layout.dataDirectory()) + " "
                + settings.arguments().stream().map(Remedies::quote).collect(Collectors.joining(" "));
        return "The command below " + effect + ", and is safe on a copy that has its original's configuration." + more
                + " Run it as the directory's owner, with PostgreSQL "
                + control.version().major() + " on the PATH:"
                + Remedies.script(List.of(input + " | " + server + " template1"));
    }
}
