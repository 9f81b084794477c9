package io.coldvac.service.job.store;

import io.coldvac.service.job.disk.StorePath;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.MVStoreException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds the last commit of an H2 file after a kill. When H2 2.5 starts to reuse space, it leaves the file's header
 * pointing at the commit before, and an ordinary open would then drop all that came later. A full scan finds them.
 */
final class EmbeddedStoreRepair {
    private static final Logger LOG = LoggerFactory.getLogger(EmbeddedStoreRepair.class);
    private static final int HEADER_BYTES = 4096;

    private EmbeddedStoreRepair() {}

    static void run(Path file) {
        try {
            if (Files.exists(file) && !wasClosed(file)) {
                new MVStore.Builder()
                        .fileName(StorePath.nameOf(file))
                        .recoveryMode()
                        .autoCommitDisabled()
                        .open()
                        .close();
            }
        } catch (IOException | MVStoreException e) {
            // Usually another service has the file. Opening it as a database fails too, and says so properly.
            LOG.debug("Could not scan {}", file, e);
        }
    }

    private static boolean wasClosed(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return new String(in.readNBytes(HEADER_BYTES), StandardCharsets.ISO_8859_1).contains("clean:1");
        }
    }
}
