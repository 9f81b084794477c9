package io.coldvac.image;

import static java.util.Objects.requireNonNull;

import io.coldvac.error.ColdvacException;
import io.coldvac.error.ErrorCode;
import io.coldvac.image.archive.Trees;
import java.io.Closeable;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.UserPrincipal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOStream;

/**
 * A stored data directory while PostgreSQL has it. The server reads postgresql.auto.conf whatever it is told, so that
 * file waits in a directory beside the image's own. As long as that directory exists the image counts as unrecovered,
 * so a crash of the service cannot lose the file.
 */
final class RecoverySite implements Closeable {
    private static final String DIRECTORY = "recovery";
    private static final String AUTO_CONF = "postgresql.auto.conf";
    private static final String PID_FILE = "postmaster.pid";

    private final Path aside;
    private final Path data;

    private RecoverySite(Path aside, Path data) {
        this.aside = aside;
        this.data = data;
    }

    static boolean isOpen(Path imageDirectory) {
        return Files.isDirectory(imageDirectory.resolve(DIRECTORY));
    }

    /** The caller holds the image's lock. */
    static RecoverySite open(Path imageDirectory, Path data) throws IOException {
        RecoverySite site = new RecoverySite(imageDirectory.resolve(DIRECTORY), data);
        if (isOpen(imageDirectory)) {
            site.refuseIfServerSurvived();
        }
        // A snapshot has the file of the server that it was taken from.
        Files.deleteIfExists(data.resolve(PID_FILE));
        Trees.createPrivate(site.aside);
        Trees.sync(imageDirectory);
        moveIfPresent(data.resolve(AUTO_CONF), site.aside.resolve(AUTO_CONF));
        return site;
    }

    Path data() {
        return data;
    }

    Path log() {
        return aside.resolve("log");
    }

    boolean belongsToRoot() throws IOException {
        return Files.getAttribute(aside, "unix:uid").equals(0);
    }

    /** Hands the files to another account until the site is closed. */
    void lendTo(String user) throws IOException {
        giveTo(data.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(user));
    }

    @Override
    public void close() throws IOException {
        if (belongsToRoot()) {
            giveTo(Files.getOwner(aside));
        }
        Files.deleteIfExists(data.resolve(PID_FILE));
        moveIfPresent(aside.resolve(AUTO_CONF), data.resolve(AUTO_CONF));
        Trees.sync(data);
        Trees.delete(aside);
    }

    private void giveTo(UserPrincipal owner) throws IOException {
        try (Stream<Path> paths = Files.walk(data)) {
            IOStream.adapt(paths)
                    .forEach(path -> Files.setAttribute(path, "owner:owner", owner, LinkOption.NOFOLLOW_LINKS));
        }
    }

    /** PostgreSQL outlives a service that is killed. A single-user server writes its PID with a minus sign. */
    private void refuseIfServerSurvived() throws IOException {
        Path file = data.resolve(PID_FILE);
        Matcher pid = Pattern.compile("-(\\d{1,9})\n")
                .matcher(Files.exists(file) ? Files.readString(file, StandardCharsets.ISO_8859_1) : "");
        if (pid.lookingAt()
                && ProcessHandle.of(Long.parseLong(requireNonNull(pid.group(1))))
                        .flatMap(process -> process.info().commandLine())
                        .filter(command -> command.contains("--single"))
                        .isPresent()) {
            throw new ColdvacException(
                    ErrorCode.IMAGE_BUSY,
                    "PostgreSQL is still at an earlier recovery of this image. Wait for it to end.");
        }
    }

    private static void moveIfPresent(Path from, Path to) throws IOException {
        if (Files.exists(from, LinkOption.NOFOLLOW_LINKS)) {
            Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
        }
    }
}
