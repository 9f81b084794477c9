package io.coldvac.engine.server;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.coldvac.engine.admission.Admission;
import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.catalog.Database;
import io.coldvac.engine.catalog.Superusers;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.PgVersion;
import io.coldvac.engine.format.RelFileLocator;
import io.coldvac.engine.io.SmallFiles;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.engine.layout.ServerTraces;
import io.coldvac.engine.settings.ServerSettings;
import io.coldvac.engine.work.WorkControl;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/**
 * Has PostgreSQL run statements on a cleanly stopped cluster, and leaves it cleanly stopped. A postmaster runs them on
 * all workers. A database that it would not let us into gets a single-user server afterwards.
 */
public final class SqlRun {
    private final Storage storage;
    private final ClusterLocation location;
    private final RunOptions options;
    private final WorkControl work;

    public SqlRun(Storage storage, ClusterLocation location, RunOptions options, WorkControl work) {
        this.storage = storage;
        this.location = location;
        this.options = options;
        this.work = work;
    }

    /** Tidies up after a run that was killed, and recovers the cluster if PostgreSQL was killed too. It takes the lock. */
    public void finishInterrupted() {
        if (ServerTraces.has(storage, location.dataDirectory(), ServerTraces.SQL)) {
            new WalReplay(storage, location, options).run(work);
        }
    }

    /** Refuses what {@link #run} would, and writes nothing. */
    public void check(Cluster cluster) {
        if (!SmallFiles.exists(storage, cluster.layout().walDirectory())) {
            throw new ColdvacException(
                    ErrorCode.WAL_UNAVAILABLE,
                    "PostgreSQL cannot start without pg_wal. Copy the data directory again, with pg_wal.");
        }
        try {
            isolate(cluster);
        } catch (IOException e) {
            throw ColdvacException.io("examine", location.dataDirectory(), e);
        }
    }

    /**
     * The caller holds the exclusive lock. If this throws, any of the statements may have been lost.
     *
     * @param waves each begins when the one before has ended
     * @param changed the indexes that they write to
     * @param workMemBytes for the maintenance work of all sessions together
     * @return the error of each statement that failed
     */
    public Map<Sql, String> run(
            Cluster cluster, List<List<Sql>> waves, Set<RelFileLocator> changed, long workMemBytes) {
        try {
            IsolatedServer server = isolate(cluster);
            Optional<String> superuser = Superusers.whoCanLogIn(cluster);
            PgVersion version = cluster.control().version();
            UnloggedRelations unlogged = new UnloggedRelations(storage, server.layout(), version);
            Map<String, String> session = SessionSettings.of(version, unlogged.exist());
            boolean archives = Archiving.isWanted(storage, cluster.layout(), cluster.settings());
            ServerSettings settings = settings(cluster, archives, workMemBytes);
            session.forEach(settings::set);
            Map<Sql, String> errors = new ConcurrentHashMap<>();
            Predicate<Sql> connects =
                    sql -> superuser.isPresent() && sql.database().allowsConnections();
            try {
                ServerSite site = server.enter();
                site.note(ServerTraces.SQL);
                if (archives) {
                    site.note(Archiving.NOTE);
                }
                if (unlogged.exist()) {
                    Set<Integer> databases = waves.stream()
                            .flatMap(List::stream)
                            .map(sql -> sql.database().oid())
                            .collect(toSet());
                    unlogged.save(site, cluster.control(), databases, changed);
                }
                if (waves.stream().flatMap(List::stream).anyMatch(connects)) {
                    try (PrivateSocket socket = new PrivateSocket(server.uid());
                            Postmaster postmaster = new Postmaster(
                                    server, cluster.control(), settings, session, socket, superuser.orElseThrow())) {
                        for (List<Sql> wave : waves) {
                            postmaster.run(wave.stream().filter(connects).toList(), work, errors::put);
                        }
                    }
                }
                Map<Database, List<Sql>> closed = waves.stream()
                        .flatMap(List::stream)
                        .filter(connects.negate())
                        .collect(groupingBy(Sql::database, LinkedHashMap::new, toList()));
                for (List<Sql> statements : closed.values()) {
                    SingleUser.run(server, site, settings, statements, errors::putIfAbsent);
                }
            } finally {
                leave(server);
            }
            return errors;
        } catch (IOException e) {
            throw ColdvacException.io("run PostgreSQL on", location.dataDirectory(), e);
        }
    }

    private IsolatedServer isolate(Cluster cluster) throws IOException {
        return IsolatedServer.on(storage, location, cluster.control().version(), options, work);
    }

    private ServerSettings settings(Cluster cluster, boolean archives, long workMemBytes) {
        ServerSettings settings = new ServerSettings(cluster.control(), cluster.settings(), archives);
        settings.set("maintenance_work_mem", Math.clamp((workMemBytes >> 20) / work.workerLimit(), 1, 1024) + "MB");
        settings.set("default_statistics_target", cluster.settings().integer("default_statistics_target", 100));
        return settings;
    }

    /** After a crash the site stays until the recovery begins, which tells a later run that the crash was ours. */
    private void leave(IsolatedServer server) throws IOException {
        Path data = server.layout().dataDirectory();
        ControlFile control = Admission.assess(storage, location).control();
        if (control != null && control.state() == ControlFile.STATE_SHUT_DOWN) {
            server.close();
            return;
        }
        work.warn("PostgreSQL crashed on " + data + ", and is now recovering.");
        new WalReplay(storage, location, options).runLocked(work);
    }
}
