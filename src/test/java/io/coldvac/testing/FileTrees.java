package io.coldvac.testing;

import io.coldvac.engine.format.Page;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/** Copies and compares whole directories. */
public final class FileTrees {
    private FileTrees() {}

    /**
     * Copies the content of one directory into another with its owners and modes. A link to a place inside the source
     * is turned to the same place in the copy, so that a copied cluster shares no tablespace with its origin.
     */
    public static void copy(Path source, Path target) {
        Command.of("cp", "-a", source + "/.", target).output();
        try (Stream<Path> paths = Files.walk(target)) {
            for (Path link : paths.filter(Files::isSymbolicLink).toList()) {
                Path destination = Files.readSymbolicLink(link);
                if (destination.startsWith(source)) {
                    Files.delete(link);
                    ServerAccount.give(Files.createSymbolicLink(link, target.resolve(source.relativize(destination))));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The length and CRC of every file, by relative path. Follows links. */
    public static SortedMap<String, String> fingerprint(Path directory) {
        return fingerprint(directory, _ -> {});
    }

    /** The same for the files of databases, without what follows from the order of WAL: pages' LSNs and checksums. */
    public static SortedMap<String, String> pageContents(Path dataDirectory) {
        return fingerprint(dataDirectory.resolve("base"), content -> {
            for (int page = 0; page + Page.BYTES <= content.length; page += Page.BYTES) {
                Arrays.fill(content, page, page + Page.CHECKSUM + Short.BYTES, (byte) 0);
            }
        });
    }

    private static SortedMap<String, String> fingerprint(Path directory, Consumer<byte[]> mask) {
        SortedMap<String, String> files = new TreeMap<>();
        try (Stream<Path> paths = Files.walk(directory, FileVisitOption.FOLLOW_LINKS)) {
            for (Path file : paths.filter(Files::isRegularFile).toList()) {
                byte[] content = Files.readAllBytes(file);
                mask.accept(content);
                CRC32C crc = new CRC32C();
                crc.update(content);
                files.put(directory.relativize(file).toString(), "%d:%08x".formatted(content.length, crc.getValue()));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return files;
    }
}
