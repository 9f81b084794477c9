package io.coldvac.engine.archive;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.io.function.IOStream;

/** Whole directories of coldvac's own. No link is followed. */
public final class Trees {
    private Trees() {}

    /** Makes a directory, and any above it, that only this account can enter. */
    public static Path createPrivate(Path directory) throws IOException {
        return Files.createDirectories(
                directory, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }

    /** Creates a file that must not exist, and that only this account can read. */
    public static OutputStream newPrivateFile(Path file) throws IOException {
        Files.createFile(file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        return Files.newOutputStream(file);
    }

    /** Makes one file or directory durable. */
    public static void sync(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            channel.force(true);
        }
    }

    /** Removes a file or a directory with all in it, if it exists. */
    public static void delete(Path path) throws IOException {
        if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
            deleteContent(path);
        }
        Files.deleteIfExists(path);
    }

    public static void deleteContent(Path directory) throws IOException {
        try (Stream<Path> content = Files.list(directory)) {
            IOStream.adapt(content).forEach(Trees::delete);
        }
    }

    /** Whether this is a directory with something in it. */
    public static boolean hasContent(Path directory) throws IOException {
        return Files.isDirectory(directory) && !PathUtils.isEmptyDirectory(directory);
    }
}
