package io.coldvac.bench;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** One installation of PostgreSQL. Its servers listen on a Unix socket in their own data directory only. */
final class Installation {
    private static final int CORES = Runtime.getRuntime().availableProcessors();
    /** As a DBA would set them for one large VACUUM. fsync and full_page_writes stay on. */
    static final List<String> TUNING = List.of(
            "shared_buffers=4GB",
            "maintenance_work_mem=1GB",
            "max_wal_size=20GB",
            "checkpoint_timeout=1h",
            "autovacuum=off",
            "max_worker_processes=" + Math.max(8, CORES),
            "max_parallel_workers=" + Math.max(8, CORES),
            "max_parallel_maintenance_workers=" + CORES);

    private static final long START_POLL_NANOS = 2_000_000;

    private final Programs programs;
    private final Path bin;
    /** Who runs the server if we are root, whom PostgreSQL refuses. */
    private final Optional<String> account;

    Installation(Programs programs, Path bin) throws IOException {
        this.programs = programs;
        this.bin = bin.toAbsolutePath();
        if (!Files.isExecutable(bin.resolve("initdb"))) {
            throw new ColdvacException(
                    ErrorCode.INVALID_REQUEST, bin + " has no initdb. Give --pg-bin the bin directory of PostgreSQL.");
        }
        account = programs.run("id", "-u").equals("0")
                ? Optional.of(programs.run("sh", "-c", "id -u postgres 2>/dev/null || id -u nobody"))
                : Optional.empty();
    }

    String version() throws IOException {
        return programs.run(bin.resolve("postgres").toString(), "--version")
                .replace("postgres (PostgreSQL)", "PostgreSQL");
    }

    int major() throws IOException {
        return Integer.parseInt(version().replaceFirst("\\D*(\\d+).*", "$1"));
    }

    /** Lets the server's account write to a directory. */
    void admit(Path directory) throws IOException {
        if (account.isPresent()) {
            programs.run("chown", account.get(), directory.toString());
        }
    }

    void initdb(Path data) throws IOException {
        programs.run(
                command(
                        "initdb",
                        "-D",
                        data.toString(),
                        "-U",
                        "postgres",
                        "--auth=trust",
                        "--data-checksums",
                        "--no-sync",
                        "--locale=C",
                        "-E",
                        "UTF8"),
                "");
    }

    void disableChecksums(Path data) throws IOException {
        programs.run(command("pg_checksums", "--disable", "--no-sync", "-D", data.toString()), "");
    }

    Server start(Path data, String... settings) throws IOException {
        List<String> command = command("postgres", "-D", data.toString(), "-k", data.toString(), "-h", "");
        Stream.concat(TUNING.stream(), Stream.of(settings)).forEach(setting -> command.add("--" + setting));
        Path log = data.resolveSibling("server.log");
        Process process = programs.start(new ProcessBuilder(command)
                .directory(data.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile()));
        while (!Files.readString(log).contains("ready to accept connections")) {
            if (!process.isAlive()) {
                throw new ColdvacException(ErrorCode.IO_ERROR, "PostgreSQL did not start: " + Files.readString(log));
            }
            LockSupport.parkNanos(START_POLL_NANOS);
        }
        return new Server(data, process);
    }

    private List<String> command(String program, String... arguments) {
        List<String> command = new ArrayList<>();
        account.ifPresent(id -> command.addAll(List.of("setpriv", "--reuid=" + id, "--regid=" + id, "--clear-groups")));
        command.add(bin.resolve(program).toString());
        command.addAll(List.of(arguments));
        return command;
    }

    /** A running server. */
    final class Server implements Closeable {
        private final Path data;
        private final Process process;

        private Server(Path data, Process process) {
            this.data = data;
            this.process = process;
        }

        void sql(String script, Map<String, String> variables) throws IOException {
            List<String> command = client("psql", "-Xq", "-v", "ON_ERROR_STOP=1");
            variables.forEach((name, value) -> command.add("--set=" + name + "=" + value));
            programs.run(command, script);
        }

        void vacuumdb(String... flags) throws IOException {
            programs.run(client("vacuumdb", flags), "");
        }

        /** A clean shutdown, with its checkpoint. pg_ctl would add up to 100 ms of polling to PostgreSQL's time. */
        @Override
        public void close() {
            process.destroy();
            process.onExit().join();
        }

        private List<String> client(String program, String... flags) {
            List<String> command = command(program, flags);
            command.addAll(List.of("-h", data.toString(), "-U", "postgres"));
            return command;
        }
    }
}
