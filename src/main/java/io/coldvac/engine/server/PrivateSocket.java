package io.coldvac.engine.server;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/** The only way into an isolated postmaster: a Unix socket that its own account and root can reach, and nobody else. */
final class PrivateSocket implements AutoCloseable {
    /** PostgreSQL's own choice. A socket's path holds about 100 bytes, and every account can pass through here. */
    private static final Path PARENT = Path.of("/tmp");

    /** Its input ends when we close it, or are killed. */
    private static final String REMOVE_AT_END = "trap '' HUP INT TERM; read line; rm -rf \"$0\"";

    static final int PORT = 5432;

    /** Stays ours, so that the account cannot put a link in the place of anything that we delete. */
    private final Path outer;

    private final Process remover;

    PrivateSocket(int uid) throws IOException {
        outer = Files.createTempDirectory(PARENT, "coldvac-");
        remover = new ProcessBuilder("/bin/sh", "-c", REMOVE_AT_END, outer.toString()).start();
        Files.writeString(hbaFile(), "local all all trust\n");
        Files.setPosixFilePermissions(hbaFile(), PosixFilePermissions.fromString("rw-r--r--"));
        Files.createDirectory(directory());
        Files.setPosixFilePermissions(directory(), PosixFilePermissions.fromString("rwx------"));
        Files.setAttribute(directory(), "unix:uid", uid);
        Files.setPosixFilePermissions(outer, PosixFilePermissions.fromString("rwx--x--x"));
    }

    Path hbaFile() {
        return outer.resolve("pg_hba.conf");
    }

    Path directory() {
        return outer.resolve("socket");
    }

    Path path() {
        return directory().resolve(".s.PGSQL." + PORT);
    }

    @Override
    public void close() throws IOException {
        remover.getOutputStream().close();
        remover.onExit().join();
    }
}
