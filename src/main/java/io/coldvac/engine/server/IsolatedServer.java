package io.coldvac.engine.server;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.PgVersion;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ClusterLayout;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.engine.layout.ServerReach;
import io.coldvac.engine.settings.ServerSettings;
import io.coldvac.engine.work.WorkControl;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * PostgreSQL's programs on one data directory: as its owner, without its configuration, and never for longer than
 * coldvac lives. The caller holds the directory's exclusive lock.
 */
final class IsolatedServer implements Closeable {
    /** Another account may be unable to pass through the directories above, so it gets an open descriptor. */
    private static final String OPEN_AND_RUN = "exec 9<\"$0\" && exec \"$@\"";

    private static final String OPENED_DIRECTORY = "/proc/self/fd/9";

    private final ClusterLayout layout;
    private final ServerSite site;
    private final Path binaries;
    private final Account account;
    private final List<String> evasion;
    private final Runnable check;

    private IsolatedServer(
            ClusterLayout layout,
            ServerSite site,
            Path binaries,
            Account account,
            List<String> evasion,
            Runnable check) {
        this.layout = layout;
        this.site = site;
        this.binaries = binaries;
        this.account = account;
        this.evasion = evasion;
        this.check = check;
    }

    /** Refuses whatever would keep the server from running, or let it reach another cluster. Writes nothing. */
    static IsolatedServer on(
            Storage storage, ClusterLocation location, PgVersion version, RunOptions options, WorkControl work)
            throws IOException {
        Path binaries = options.programs().find(version);
        ServerReach.check(storage, location, version);
        ClusterLayout layout = ClusterLayout.resolve(storage, location, version);
        OtherServers.requireNone(layout.dataDirectory());
        ServerSite site = new ServerSite(storage, layout.dataDirectory());
        Account account = Account.toRunOn(layout.dataDirectory(), options.standIn());
        Instant start = Instant.now();
        return new IsolatedServer(
                layout, site, binaries, account, Patroni.evasion(storage, layout.dataDirectory()), () -> {
                    work.guardWrite();
                    if (work.isCancelled()) {
                        throw new ColdvacException(
                                ErrorCode.CANCELLED,
                                "PostgreSQL was stopped before it had finished. Start the same work again.");
                    }
                    Duration limit = options.timeout();
                    if (limit != null && Instant.now().isAfter(start.plus(limit))) {
                        throw new ColdvacException(
                                ErrorCode.RECOVERY_FAILED,
                                "PostgreSQL did not finish within " + limit.toSeconds()
                                        + " seconds. Raise coldvac.recovery.timeout, and try again.");
                    }
                });
    }

    ClusterLayout layout() {
        return layout;
    }

    /** Makes the directory ready for the programs, until {@link #close}. */
    ServerSite enter() throws IOException {
        site.prepare();
        if (account.standsIn()) {
            site.lendTo(account.uid());
        }
        return site;
    }

    /** The data directory as the programs see it. */
    String dataDirectory() {
        return account.switchTo().isEmpty() ? layout.dataDirectory().toString() : OPENED_DIRECTORY;
    }

    int uid() {
        return account.uid();
    }

    /** Throws if the work is cancelled, out of time, or no longer ours. */
    void check() {
        check.run();
    }

    /** Runs a single-user server, which opens no socket and starts no worker, archiver or receiver. */
    void runSingleUser(String database, ServerSettings settings, Map<String, String> environment, Consumer<String> log)
            throws IOException {
        try (TetheredProcess process =
                start(singleUserCommand(database, settings), environment, TetheredProcess.Stop.KILL, log)) {
            process.awaitExit(check);
        }
    }

    List<String> singleUserCommand(String database, ServerSettings settings) {
        List<String> arguments = new ArrayList<>(List.of("--single", "-D", dataDirectory()));
        arguments.addAll(settings.arguments());
        arguments.addAll(List.of("--", database));
        return command("postgres", arguments);
    }

    /** The words that run one of the programs as the right account. */
    List<String> command(String program, List<String> arguments) {
        List<String> command = new ArrayList<>(evasion);
        if (!account.switchTo().isEmpty()) {
            command.addAll(List.of(
                    "/bin/sh", "-c", OPEN_AND_RUN, layout.dataDirectory().toString()));
            command.addAll(account.switchTo());
        }
        command.add(binaries.resolve(program).toString());
        command.addAll(arguments);
        return command;
    }

    TetheredProcess start(
            List<String> command, Map<String, String> environment, TetheredProcess.Stop stop, Consumer<String> log)
            throws IOException {
        check();
        Map<String, String> variables = new HashMap<>(environment);
        variables.putAll(account.variables());
        variables.merge("PATH", "/usr/bin:/bin", (own, system) -> own + ":" + system);
        variables.put("LC_ALL", "C");
        return new TetheredProcess(command, variables, stop, log);
    }

    @Override
    public void close() throws IOException {
        site.restore();
    }
}
