package io.coldvac.engine.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.coldvac.engine.catalog.Database;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.name.SqlName;
import io.coldvac.engine.settings.ServerSettings;
import io.coldvac.engine.work.WorkControl;
import io.coldvac.engine.work.Workers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BiConsumer;

/** An isolated server that runs statements side by side, one session for each of the job's workers. */
final class Postmaster implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(5);

    /** How long a postmaster takes to give up after one of its processes has crashed. */
    private static final Duration CRASH_TIME = Duration.ofSeconds(10);

    private record Session(Database database, Backend backend) {}

    private final IsolatedServer server;
    private final ControlFile control;
    private final Map<String, String> sessionSettings;
    private final PrivateSocket socket;
    private final String superuser;
    private final ServerLog log = new ServerLog();
    private final TetheredProcess process;
    private final Queue<Session> idle = new ConcurrentLinkedQueue<>();

    Postmaster(
            IsolatedServer server,
            ControlFile control,
            ServerSettings settings,
            Map<String, String> sessionSettings,
            PrivateSocket socket,
            String superuser)
            throws IOException {
        this.server = server;
        this.control = control;
        this.sessionSettings = sessionSettings;
        this.socket = socket;
        this.superuser = superuser;
        settings.set("listen_addresses", "");
        settings.set("port", PrivateSocket.PORT);
        settings.set("unix_socket_directories", socket.directory());
        settings.set("hba_file", socket.hbaFile());
        settings.set("ident_file", "/dev/null");
        settings.set("superuser_reserved_connections", 0);
        settings.set("autovacuum", false);
        settings.set("max_logical_replication_workers", 0);
        settings.set("max_parallel_workers", 0);
        settings.set("restart_after_crash", false);
        // pg_upgrade's mode is the only one in which no autovacuum starts, however old the tables are.
        List<String> arguments = new ArrayList<>(List.of("-b", "-D", server.dataDirectory()));
        arguments.addAll(settings.arguments());
        process = server.start(server.command("postgres", arguments), Map.of(), TetheredProcess.Stop.POSTMASTER, log);
    }

    /** Starts the statements in order. When it returns, their sessions have ended and the server has their counters. */
    void run(List<Sql> statements, WorkControl work, BiConsumer<Sql, String> errors) throws IOException {
        while (!isReady()) {
            server.check();
            if (process.endsWithin(POLL)) {
                throw failure("PostgreSQL did not start.");
            }
        }
        Workers.run(work, control.maxConnections() - 1, statements.size(), number -> {
            Sql sql = statements.get(number);
            try {
                run(sql).ifPresent(error -> errors.accept(sql, error));
            } catch (IOException e) {
                throw lost(e);
            }
        });
        for (Session session = idle.poll(); session != null; session = idle.poll()) {
            end(session);
        }
    }

    private Optional<String> run(Sql sql) throws IOException {
        Session session = idle.poll();
        if (session != null && !session.database().equals(sql.database())) {
            end(session);
            session = null;
        }
        Backend backend = session == null ? new Backend(socket.path(), server::check) : session.backend();
        boolean reusable = false;
        try {
            Optional<String> error = session == null ? backend.logIn(parameters(sql.database())) : Optional.empty();
            if (error.isEmpty()) {
                error = backend.run(sql.bytes());
            }
            reusable = error.isEmpty();
            return error;
        } finally {
            if (reusable) {
                idle.add(new Session(sql.database(), backend));
            } else {
                backend.close();
            }
        }
    }

    private Map<String, String> parameters(Database database) {
        Map<String, String> parameters = new HashMap<>(sessionSettings);
        parameters.put("user", superuser);
        parameters.put("role", "none");
        parameters.put("database", SqlName.unshown(database.name()));
        return parameters;
    }

    private static void end(Session session) throws IOException {
        try (Backend backend = session.backend()) {
            backend.logOut();
        }
    }

    /** The last line of the lock file is the server's state. */
    private boolean isReady() throws IOException {
        try {
            return Files.readString(server.layout().dataDirectory().resolve("postmaster.pid"), ISO_8859_1)
                    .stripTrailing()
                    .endsWith("\nready");
        } catch (NoSuchFileException notYet) {
            return false;
        }
    }

    private ColdvacException lost(IOException cause) {
        try {
            return failure(
                    process.endsWithin(CRASH_TIME)
                            ? "PostgreSQL ended before it had finished."
                            : "A session was cut off.");
        } catch (IOException e) {
            return ColdvacException.io("talk to", "PostgreSQL", cause);
        }
    }

    private ColdvacException failure(String what) {
        return new ColdvacException(ErrorCode.ANALYZE_FAILED, what + log.ending());
    }

    @Override
    public void close() throws IOException {
        try (process) {
            for (Session session : idle) {
                session.backend().close();
            }
        }
    }
}
