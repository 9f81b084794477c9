package io.coldvac.engine.io;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Asks the kernel whether files are open. Unlike the list of processes, that reaches into other containers. */
public final class FileUsers {
    private FileUsers() {}

    /**
     * One of the files that some process has open. Empty also where the file system cannot tell.
     *
     * @param idle a file that nobody keeps open; a network file system answers for it as for one that is
     */
    public static Optional<Path> firstOpen(List<Path> files, Path idle) throws IOException {
        if (Files.isRegularFile(idle) && !Libc.refusesLease(idle)) {
            for (Path file : files) {
                if (Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS) && Libc.refusesLease(file)) {
                    return Optional.of(file);
                }
            }
        }
        return Optional.empty();
    }
}
