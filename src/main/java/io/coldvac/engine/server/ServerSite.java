package io.coldvac.engine.server;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.coldvac.engine.io.SmallFiles;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.io.StorageFile;
import io.coldvac.engine.layout.ServerOptions;
import io.coldvac.engine.layout.ServerTraces;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOStream;

/**
 * The changes that a data directory needs while PostgreSQL has it, and their undoing. Each is noted in a directory
 * inside it before it is made, so that {@link #restore} works from that alone, after a kill at any point. Admission
 * refuses the cluster for as long as that directory exists.
 */
final class ServerSite {
    static final String STANDBY_SIGNAL = "standby.signal";
    static final String RECOVERY_SIGNAL = "recovery.signal";

    private static final String AUTO_CONF = "postgresql.auto.conf";
    private static final String PID_FILE = "postmaster.pid";
    private static final String OUR_OPTION = "config_file=/dev/null";
    private static final int MAX_OPTIONS_BYTES = 1 << 16;

    /** Stops a server that someone starts while the real file is away. Ours overrides the setting. */
    private static final byte[] PLACEHOLDER = """
            # coldvac keeps the real file in coldvac_server while it runs PostgreSQL here, and then puts it back.
            shared_preload_libraries = 'coldvac was interrupted here; run it again with --recover'
            """.getBytes(US_ASCII);

    private final Storage storage;
    private final Path data;
    private final Path notes;

    /** @param data a real path */
    ServerSite(Storage storage, Path data) {
        this.storage = storage;
        this.data = data;
        notes = data.resolve(ServerTraces.DIRECTORY);
    }

    boolean isPrepared() {
        return Files.isDirectory(notes, NOFOLLOW_LINKS);
    }

    /** The server reads postgresql.auto.conf whatever it is told, so that file has to make way. */
    void prepare() throws IOException {
        storage.createDirectory(notes);
        storage.syncDirectory(data);
        if (exists(data.resolve(AUTO_CONF))) {
            Files.move(data.resolve(AUTO_CONF), notes.resolve(AUTO_CONF), ATOMIC_MOVE);
            storage.syncDirectory(notes);
        }
        write(notes.resolve("placeholder"), PLACEHOLDER);
        Files.move(notes.resolve("placeholder"), data.resolve(AUTO_CONF), ATOMIC_MOVE);
        setOptionsAside();
        removeLockFile();
        // mkdir and tar leave a mode that the server refuses, now and at every later start.
        Set<PosixFilePermission> mode = Files.getPosixFilePermissions(data);
        if (!PosixFilePermissions.fromString("rwxr-x---").containsAll(mode)) {
            Files.setPosixFilePermissions(data, PosixFilePermissions.fromString("rwx------"));
        }
        storage.syncDirectory(data);
    }

    /** A postmaster overwrites the file, which tells whose the links are and where the configuration is. */
    private void setOptionsAside() throws IOException {
        if (exists(data.resolve(ServerOptions.FILE))) {
            Files.move(data.resolve(ServerOptions.FILE), notes.resolve(ServerOptions.FILE), ATOMIC_MOVE);
            storage.syncDirectory(notes);
        } else {
            note(ServerOptions.FILE);
        }
    }

    /** An empty note says that there was none. */
    private void restoreOptions() throws IOException {
        Path saved = notes.resolve(ServerOptions.FILE);
        if (Files.isRegularFile(saved, NOFOLLOW_LINKS) && Files.size(saved) == 0) {
            Files.deleteIfExists(data.resolve(ServerOptions.FILE));
        } else if (exists(saved)) {
            Files.move(saved, data.resolve(ServerOptions.FILE), ATOMIC_MOVE);
        }
    }

    /** Returns a file with this content, which lasts until the next call. */
    Path keepScript(byte[] content) throws IOException {
        Path script = notes.resolve("script");
        Files.deleteIfExists(script);
        write(script, content);
        return script;
    }

    /** Has the server end its recovery on a new timeline, to which no primary writes. A single user has no standby mode. */
    void requestPromotion() throws IOException {
        if (exists(data.resolve(STANDBY_SIGNAL))) {
            note(STANDBY_SIGNAL);
            Files.move(data.resolve(STANDBY_SIGNAL), data.resolve(RECOVERY_SIGNAL), ATOMIC_MOVE);
        } else if (!exists(data.resolve(RECOVERY_SIGNAL))) {
            note(RECOVERY_SIGNAL);
            write(data.resolve(RECOVERY_SIGNAL), new byte[0]);
        }
    }

    /** Keeps the server from making a link to a tablespace. */
    void sealTablespaces() throws IOException {
        setTablespacesWritable(false);
    }

    /** Hands root's files to another account. */
    void lendTo(int uid) throws IOException {
        note(ServerTraces.LENT);
        // Only root can have made a note that belongs to root.
        Files.setAttribute(notes.resolve(ServerTraces.LENT), "unix:uid", 0, NOFOLLOW_LINKS);
        transfer(0, uid);
    }

    /** Does nothing to a directory that was not prepared. No server may be running. */
    void restore() throws IOException {
        if (!isPrepared()) {
            return;
        }
        setTablespacesWritable(true);
        removeLockFile();
        // The server removes the signal once it is promoted. Until then a standby stays one.
        if (exists(notes.resolve(STANDBY_SIGNAL)) && exists(data.resolve(RECOVERY_SIGNAL))) {
            Files.move(data.resolve(RECOVERY_SIGNAL), data.resolve(STANDBY_SIGNAL), ATOMIC_MOVE);
        } else if (exists(notes.resolve(RECOVERY_SIGNAL))) {
            Files.deleteIfExists(data.resolve(RECOVERY_SIGNAL));
        }
        restoreOptions();
        restoreAutoConf();
        if (exists(notes.resolve(ServerTraces.LENT)) && Account.ownerOf(notes.resolve(ServerTraces.LENT)) == 0) {
            transfer(Account.ownerOf(data), 0);
        }
        storage.syncDirectory(data);
        for (String name : storage.list(notes)) {
            Files.delete(notes.resolve(name));
        }
        Files.delete(notes);
        storage.syncDirectory(data);
    }

    private void restoreAutoConf() throws IOException {
        Path file = data.resolve(AUTO_CONF);
        boolean ours = hasPlaceholder();
        if (exists(notes.resolve(AUTO_CONF))) {
            // Someone may have written a file of their own since an interruption, and neither may be lost.
            Path place = ours || !exists(file) ? file : data.resolve(AUTO_CONF + "." + System.currentTimeMillis());
            Files.move(notes.resolve(AUTO_CONF), place, ATOMIC_MOVE);
        } else if (ours) {
            Files.delete(file);
        }
    }

    private void setTablespacesWritable(boolean writable) throws IOException {
        Path links = data.resolve("pg_tblspc");
        if (Files.isDirectory(links, NOFOLLOW_LINKS)) {
            Set<PosixFilePermission> mode = Files.getPosixFilePermissions(links);
            if (writable ? mode.add(PosixFilePermission.OWNER_WRITE) : mode.remove(PosixFilePermission.OWNER_WRITE)) {
                Files.setPosixFilePermissions(links, mode);
            }
        }
    }

    /** The data directory is lent first and taken back last, so that its owner tells who may still have files. */
    private void transfer(int from, int to) throws IOException {
        if (from == 0) {
            reown(data, from, to);
        }
        List<Path> trees = new ArrayList<>(List.of(data, data.resolve("pg_wal")));
        Path links = data.resolve("pg_tblspc");
        if (Files.isDirectory(links)) {
            storage.list(links).forEach(oid -> trees.add(links.resolve(oid)));
        }
        for (Path tree : trees) {
            try (Stream<Path> paths = Files.isDirectory(tree) ? Files.walk(tree.toRealPath()) : Stream.empty()) {
                IOStream.adapt(paths.filter(path -> !path.equals(data) && !path.startsWith(notes)))
                        .forEach(path -> reown(path, from, to));
            }
        }
        reown(data, from, to);
    }

    /** A file with a second name may be another directory's too. */
    private static void reown(Path path, int from, int to) throws IOException {
        boolean shared = Files.isRegularFile(path, NOFOLLOW_LINKS)
                && !Files.getAttribute(path, "unix:nlink").equals(1);
        if (Account.ownerOf(path) == from && !shared) {
            Files.setAttribute(path, "unix:uid", to, NOFOLLOW_LINKS);
        }
    }

    void note(String name) throws IOException {
        note(name, new byte[0]);
    }

    /** The note appears whole or not at all. */
    void note(String name, byte[] content) throws IOException {
        write(notes.resolve("draft"), content);
        Files.move(notes.resolve("draft"), notes.resolve(name), ATOMIC_MOVE);
        storage.syncDirectory(notes);
    }

    boolean hasNote(String name) {
        return ServerTraces.has(storage, data, name);
    }

    /** Whether no server but ours has run since {@link #prepare}. Another has to get past the placeholder. */
    boolean isUndisturbed() throws IOException {
        Path options = data.resolve(ServerOptions.FILE);
        // The server does not sync that file, so a power failure can leave it empty or full of zeros.
        String last = exists(options) ? SmallFiles.text(storage, options, MAX_OPTIONS_BYTES) : "";
        return hasPlaceholder() && (last.isEmpty() || last.contains("\0") || last.contains(OUR_OPTION));
    }

    private boolean hasPlaceholder() throws IOException {
        Path file = data.resolve(AUTO_CONF);
        return Files.isRegularFile(file, NOFOLLOW_LINKS)
                && Arrays.equals(storage.readBytes(file, PLACEHOLDER.length + 1), PLACEHOLDER);
    }

    /** No server may be running. */
    void removeLockFile() throws IOException {
        Files.deleteIfExists(data.resolve(PID_FILE));
    }

    private void write(Path file, byte[] content) throws IOException {
        try (StorageFile created = storage.create(file, data.resolve("PG_VERSION"))) {
            created.write(MemorySegment.ofArray(content), 0);
            created.sync();
        }
    }

    private static boolean exists(Path path) {
        return Files.exists(path, NOFOLLOW_LINKS);
    }
}
