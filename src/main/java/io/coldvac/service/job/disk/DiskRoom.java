package io.coldvac.service.job.disk;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The disk under the embedded store, and the reserve on it that lets running jobs record their ends. */
final class DiskRoom implements StoreRoom {
    private static final Logger LOG = LoggerFactory.getLogger(DiskRoom.class);
    private static final int RESERVE_BYTES = 2 << 20;
    private static final long MIN_FREE_BYTES = 1 << 20;

    private final File directory;
    private final Path reserve;
    private final StoreFile file;
    private boolean wasFull;

    DiskRoom(Path path) {
        this.reserve = path.resolveSibling("reserve");
        this.directory = path.resolveSibling(".").toFile();
        this.file = new StoreFile(reserve);
        StorePath.attach(path, file);
    }

    @Override
    public boolean isFull() {
        // Some file systems give no sizes at all. There, only a failed write tells.
        long needed =
                MIN_FREE_BYTES + Math.max(0, RESERVE_BYTES - reserve.toFile().length());
        return isBehind() || (directory.getUsableSpace() < needed && directory.getTotalSpace() > 0);
    }

    @Override
    public boolean isBehind() {
        return file.failure() != null;
    }

    @Override
    public synchronized void tend() {
        file.catchUp();
        boolean full = isFull();
        if (full && !wasFull) {
            String failure = file.failure();
            LOG.warn(
                    "The job store has no room{}. No job is accepted or started until space is freed under coldvac.home",
                    failure == null ? "" : " (" + failure + ")");
        } else if (wasFull && !full) {
            LOG.info("The job store has room again");
        }
        wasFull = full;
        if (!full && reserve.toFile().length() < RESERVE_BYTES) {
            setAsideReserve();
        }
    }

    private void setAsideReserve() {
        // Zeros would take no space on a file system that compresses.
        byte[] bytes = new byte[RESERVE_BYTES];
        new SplittableRandom().nextBytes(bytes);
        try {
            Files.write(reserve, bytes);
        } catch (IOException e) {
            LOG.debug("Could not set aside {}", reserve, e);
        }
    }
}
