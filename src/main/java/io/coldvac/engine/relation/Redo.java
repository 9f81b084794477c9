package io.coldvac.engine.relation;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.RelFileLocator;
import io.coldvac.engine.io.FileStatus;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.io.StorageFile;
import io.coldvac.engine.kernel.PageChecksum;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The relation files as a log's replay sees them: raw blocks, found without the catalogs, which may be half written.
 * Every step can be repeated, so recovery itself may crash. For one thread.
 */
public final class Redo implements Closeable {
    private static final int MAX_OPEN_FILES = 64;

    private final Storage storage;
    private final ControlFile control;
    private final Function<RelFileLocator, Path> mainForkPath;
    private final Map<RelFileLocator, Path> mainForks = new HashMap<>();
    private final SequencedMap<Path, StorageFile> open = new LinkedHashMap<>(MAX_OPEN_FILES, 0.75f, true);
    private final Set<Path> directories = new LinkedHashSet<>();

    public Redo(Storage storage, ControlFile control, Function<RelFileLocator, Path> mainForkPath) {
        this.storage = storage;
        this.control = control;
        this.mainForkPath = mainForkPath;
    }

    /** Reads a block as it is, unverified. Past the fork's end it gives zeros and returns false. */
    public boolean readPage(RelFileLocator locator, ForkType fork, int block, Page into) {
        Path path = path(locator, fork, segmentOf(block));
        try {
            StorageFile file = find(path);
            if (file == null || file.size() < position(block) + Page.BYTES) {
                into.clear();
                return false;
            }
            file.read(into.bytes(), position(block));
            return true;
        } catch (IOException e) {
            throw ColdvacException.io("read", path, e);
        }
    }

    /**
     * Sets the page's checksum and writes it. The maps grow as far as their relation needs. A main fork never grows in a vacuum, so a block
     * past its end is one that a later truncation removed.
     */
    public void writePage(RelFileLocator locator, ForkType fork, int block, Page page) {
        Path path = path(locator, fork, segmentOf(block));
        try {
            boolean mayGrow = fork != ForkType.MAIN && block <= mostMapBlocks(locator);
            StorageFile file = mayGrow ? grow(locator, fork, segmentOf(block)) : find(path);
            if (file == null || (!mayGrow && file.size() < position(block) + Page.BYTES)) {
                return;
            }
            if (control.hasChecksums() && !page.isNew()) {
                page.setChecksum(PageChecksum.compute(page, block));
            }
            file.write(page.bytes(), position(block));
        } catch (IOException e) {
            throw ColdvacException.io("write", path, e);
        }
    }

    /** Cuts a fork to at most {@code blocks}. Later segments stay, empty, as PostgreSQL leaves them. */
    public void truncate(RelFileLocator locator, ForkType fork, int blocks) {
        long length = position(blocks);
        for (long segment = segmentOf(blocks); ; segment++, length = 0) {
            Path path = path(locator, fork, segment);
            try {
                StorageFile file = find(path);
                if (file == null) {
                    return;
                }
                // Also when it looks done: the cut may never have reached the disk.
                file.setLength(Math.min(length, file.size()));
            } catch (IOException e) {
                throw ColdvacException.io("truncate", path, e);
            }
        }
    }

    /** Makes every file that was touched durable, even if only read: the dead job's own writes may not be yet. */
    public void sync() {
        open.forEach(Redo::sync);
        for (Path directory : directories) {
            try {
                storage.syncDirectory(directory);
            } catch (IOException e) {
                throw ColdvacException.io("sync", directory, e);
            }
        }
        directories.clear();
    }

    private static void sync(Path path, StorageFile file) {
        try {
            file.sync();
        } catch (IOException e) {
            throw ColdvacException.io("sync", path, e);
        }
    }

    @Override
    public void close() {
        ColdvacException failure = null;
        for (Map.Entry<Path, StorageFile> entry : open.entrySet()) {
            try {
                entry.getValue().close();
            } catch (IOException e) {
                failure = ColdvacException.io("close", entry.getKey(), e);
            }
        }
        open.clear();
        if (failure != null) {
            throw failure;
        }
    }

    /** Opens or creates a segment of a map, and fills up those before it, since PostgreSQL stops at a short one. */
    private StorageFile grow(RelFileLocator locator, ForkType fork, long segment) throws IOException {
        long fullLength = (long) control.segmentBlocks() * Page.BYTES;
        for (long earlier = 0; earlier < segment; earlier++) {
            StorageFile file = findOrCreate(locator, fork, earlier);
            if (file.size() < fullLength) {
                file.setLength(fullLength);
            }
        }
        return findOrCreate(locator, fork, segment);
    }

    /** A free space map page covers over 4,000 blocks and has two levels above it; a visibility map is smaller. */
    private long mostMapBlocks(RelFileLocator locator) {
        return 3
                + RelationFile.segmentSizes(storage, mainFork(locator), ForkType.MAIN)
                                .sum()
                        / Page.BYTES
                        / 4000;
    }

    private StorageFile findOrCreate(RelFileLocator locator, ForkType fork, long segment) throws IOException {
        Path path = path(locator, fork, segment);
        // The dead job may have created the file without syncing its name.
        directories.add(Objects.requireNonNull(path.getParent()));
        StorageFile file = find(path);
        return file != null ? file : keep(path, storage.create(path, mainFork(locator)));
    }

    private @Nullable StorageFile find(Path path) throws IOException {
        StorageFile file = open.get(path);
        if (file != null) {
            return file;
        }
        Optional<FileStatus> status = storage.status(path);
        if (status.isEmpty()) {
            return null;
        }
        requireUnshared(path, status.get());
        return keep(path, storage.open(path, true));
    }

    private StorageFile keep(Path path, StorageFile file) throws IOException {
        open.put(path, file);
        if (open.size() > MAX_OPEN_FILES) {
            Map.Entry<Path, StorageFile> eldest = Objects.requireNonNull(open.pollFirstEntry());
            try (StorageFile evicted = eldest.getValue()) {
                sync(eldest.getKey(), evicted);
            }
        }
        return file;
    }

    public static void requireUnshared(Path path, FileStatus status) {
        if (status.type() == FileStatus.Type.FILE && status.hardLinks() > 1) {
            String message = path + " has " + status.hardLinks() + " hard links, so writing it would change another"
                    + " copy of the cluster too. Work on a real copy, or remove the other links.";
            throw new ColdvacException(ErrorCode.HARD_LINKED_FILE, message, null, null, path.toString(), null);
        }
    }

    private Path path(RelFileLocator locator, ForkType fork, long segment) {
        return RelationFile.segmentPath(mainFork(locator), fork, segment);
    }

    /** A relation that is not there at all must stop recovery: its tablespace may only be unmounted. */
    private Path mainFork(RelFileLocator locator) {
        return mainForks.computeIfAbsent(locator, missing -> {
            Path path = mainForkPath.apply(missing);
            try {
                if (storage.status(path).isEmpty()) {
                    throw new NoSuchFileException(path.toString());
                }
            } catch (IOException e) {
                throw ColdvacException.io("open", path, e);
            }
            return path;
        });
    }

    private long segmentOf(int block) {
        return Integer.toUnsignedLong(block) / control.segmentBlocks();
    }

    private long position(int block) {
        return Integer.toUnsignedLong(block) % control.segmentBlocks() * Page.BYTES;
    }
}
