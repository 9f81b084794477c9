package io.coldvac.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A real cluster in scratch space. It begins stopped. Its superuser and its default database are both {@code postgres},
 * autovacuum is off, and it listens on a Unix socket only.
 */
public final class TestCluster implements AutoCloseable {
    private static final String[] CHEAP_SETTINGS = {
        "listen_addresses = ''",
        "autovacuum = off",
        "fsync = off",
        "shared_buffers = 16MB",
        "max_connections = 30",
        "max_prepared_transactions = 5",
        "dynamic_shared_memory_type = mmap",
        "jit = off"
    };
    private static final int XIDS_PER_SEGMENT = 1 << 20;
    private static final int XACT_SEGMENT_BYTES = 256 * 1024;

    /** initdb takes a second and a copy a few milliseconds, so each kind of cluster is made once. */
    private static final Map<Kind, TestCluster> TEMPLATES = new ConcurrentHashMap<>();

    private record Kind(Postgres postgres, List<String> initdbArguments) {}

    private final Postgres postgres;
    private final Scratch scratch = Scratch.create();
    private int port = 5432;

    private TestCluster(Postgres postgres) {
        this.postgres = postgres;
        ServerAccount.give(scratch.path());
        Leftovers.register(this);
    }

    /** A new cluster with checksums. */
    public static TestCluster create(Postgres postgres) {
        return create(postgres, true);
    }

    /** A new cluster; each setting is a line of postgresql.conf. */
    public static TestCluster create(Postgres postgres, boolean checksums, String... settings) {
        // Checksums are initdb's default from 18 on, and the flag to switch them off is as new.
        String[] off = postgres.major() >= 18 ? new String[] {"--no-data-checksums"} : new String[0];
        return (checksums ? initdb(postgres, "--data-checksums") : initdb(postgres, off)).configure(settings);
    }

    /** A new cluster from these further arguments of initdb, such as {@code --wal-segsize=1}. */
    public static TestCluster initdb(Postgres postgres, String... arguments) {
        return TEMPLATES
                .computeIfAbsent(new Kind(postgres, List.of(arguments)), TestCluster::template)
                .copy();
    }

    /** A cluster whose data directory does not exist yet, for pg_basebackup or tar to make. */
    public static TestCluster empty(Postgres postgres) {
        return new TestCluster(postgres);
    }

    /** A copy of any data directory, handed to the server's account. */
    public static TestCluster copyOf(Postgres postgres, Path dataDirectory) {
        TestCluster cluster = empty(postgres);
        FileTrees.copy(dataDirectory, cluster.dataDirectory());
        ServerAccount.give(cluster.dataDirectory());
        return cluster;
    }

    private static TestCluster template(Kind kind) {
        TestCluster cluster = empty(kind.postgres());
        List<String> arguments =
                new ArrayList<>(List.of("-U", "postgres", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync"));
        arguments.addAll(kind.initdbArguments());
        cluster.tool("initdb", arguments.toArray());
        return cluster.configure(CHEAP_SETTINGS);
    }

    public Postgres postgres() {
        return postgres;
    }

    /** Holds the data directory, the socket, the log, and whatever {@link #newDirectory} makes. */
    public Path directory() {
        return scratch.path();
    }

    public Path dataDirectory() {
        return scratch.resolve("data");
    }

    /** An empty directory beside the data directory that the server owns: a tablespace, an archive. */
    public Path newDirectory(String name) {
        try {
            return ServerAccount.give(Files.createDirectory(scratch.resolve(name)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** How another server or a client reaches this one. */
    public String connectionString() {
        return "host=%s port=%d user=postgres".formatted(directory(), port);
    }

    /** Listens on a free loopback port too from the next start on, and returns the JDBC URL. */
    public String listenOnLoopback() {
        port = Tools.freePort();
        configure("listen_addresses = '127.0.0.1'");
        return "jdbc:postgresql://127.0.0.1:%d/postgres?user=postgres".formatted(port);
    }

    /** Appends lines to postgresql.conf, for the next start. */
    public TestCluster configure(String... lines) {
        try {
            Files.write(dataDirectory().resolve("postgresql.conf"), List.of(lines), StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return this;
    }

    public boolean isRunning() {
        return Files.exists(socket());
    }

    /** Starts the server, or throws with its log. */
    public TestCluster start() {
        String options = "-k '%s' -p %d".formatted(directory(), port);
        Command.Result result = tryTool("pg_ctl", "start", "-D", dataDirectory(), "-w", "-l", logFile(), "-o", options);
        if (result.exitCode() != 0) {
            throw new IllegalStateException("%s did not start:%n%s%n%s".formatted(postgres, result.err(), log()));
        }
        return this;
    }

    /** Shuts the server down cleanly, if it runs. */
    public TestCluster stop() {
        if (isRunning()) {
            tool("pg_ctl", "stop", "-w", "-m", "fast");
        }
        return this;
    }

    /** Ends the server without a checkpoint, so that the next start has to recover. */
    public TestCluster crash() {
        tool("pg_ctl", "stop", "-w", "-m", "immediate");
        return this;
    }

    /** Runs statements in a transaction whose pages reach the disk, crashes before it ends, and starts again. */
    public TestCluster crashDuring(String text) {
        try (SqlSession session = session()) {
            session.sql("begin;\n" + text);
            sql("checkpoint");
            crash();
        }
        return start();
    }

    /** Runs a psql script in database {@code postgres}. Rows come one a line, with {@code |} between columns. */
    public String sql(String text) {
        return sql("postgres", text);
    }

    public String sql(String database, String text) {
        return psql(database).input(text).output();
    }

    public SqlSession session() {
        return new SqlSession(psql("postgres"));
    }

    /** Runs one of PostgreSQL's programs with PGDATA, PGHOST and the like set, and demands success. */
    public String tool(String name, Object... arguments) {
        return command(name).with(arguments).output();
    }

    public Command.Result tryTool(String name, Object... arguments) {
        return command(name).with(arguments).run();
    }

    public Command command(String name) {
        return postgres.command(name)
                .in(directory())
                .environment(Map.of(
                        "HOME", directory().toString(),
                        "PGDATA", dataDirectory().toString(),
                        "PGHOST", directory().toString(),
                        "PGPORT", String.valueOf(port),
                        "PGUSER", "postgres",
                        "PGCLIENTENCODING", "UTF8"));
    }

    /** An independent copy of this stopped cluster, with the tablespaces that lie in its {@link #directory}. */
    public TestCluster copy() {
        if (isRunning()) {
            throw new IllegalStateException("Stop the cluster first; for a hot snapshot use copyOf.");
        }
        TestCluster copy = empty(postgres);
        FileTrees.copy(directory(), copy.directory());
        return copy;
    }

    /** Moves the XID counter. A running server is stopped for it and started again. */
    public TestCluster setNextXid(long xid) {
        boolean wasRunning = isRunning();
        stop();
        CounterReset.nextXid(this, xid);
        // The server reads the status page of the next XID at its start, and pg_resetwal does not make it.
        Path segment = dataDirectory().resolve("pg_xact/%04X".formatted(xid / XIDS_PER_SEGMENT));
        try (RandomAccessFile file = new RandomAccessFile(segment.toFile(), "rw")) {
            file.setLength(XACT_SEGMENT_BYTES);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        ServerAccount.give(segment);
        if (wasRunning) {
            return start();
        }
        // A real checkpoint after the reset. In single-user mode no autovacuum runs meanwhile.
        command("postgres")
                .with("--single", "-D", dataDirectory(), "postgres")
                .input("")
                .output();
        return this;
    }

    /** The length and CRC of every file of the cluster, to show that nothing was written. */
    public SortedMap<String, String> fingerprint() {
        return FileTrees.fingerprint(dataDirectory());
    }

    /** For a job that has nothing to do, which still counts as a vacuum. */
    public SortedMap<String, String> fingerprintWithoutStatistics() {
        SortedMap<String, String> files = new TreeMap<>(fingerprint());
        files.keySet().removeIf(name -> name.startsWith("pg_stat/"));
        return files;
    }

    /** All that the server has logged. */
    public String log() {
        return Command.read(logFile());
    }

    @Override
    public void close() {
        Leftovers.forget(this);
        if (isRunning()) {
            tryTool("pg_ctl", "stop", "-w", "-m", "immediate");
        }
        scratch.close();
    }

    private Command psql(String database) {
        // As a URI the name survives a JVM whose locale cannot spell it in an argument.
        String uri = "postgresql:///" + URLEncoder.encode(database, UTF_8).replace("+", "%20");
        return command("psql").with("-XqAt", "-v", "ON_ERROR_STOP=1", "-d", uri);
    }

    private Path socket() {
        return scratch.resolve(".s.PGSQL." + port);
    }

    private Path logFile() {
        return scratch.resolve("server.log");
    }
}
