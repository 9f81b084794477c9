package io.coldvac.engine.fence;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.io.FileStatus;
import io.coldvac.engine.io.SmallFiles;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.io.StorageFile;
import io.coldvac.engine.relation.Redo;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;

/** The files that a {@link Fence} is made of, one step to a method. The order of the steps is the fence's business. */
final class FenceFiles {
    private static final String LOCK_FILE = "postmaster.pid";
    /** PostgreSQL quotes the start of a lock file that it cannot parse, so the first line says what to do. */
    private static final String LOCK_MARK = "coldvac is working here; if it died, run: coldvac recover\n";

    private static final String LOCK_TEXT =
            LOCK_MARK + "Do not delete this file or " + Fence.DIRECTORY + ": pages may be half written.\n";

    private final Storage storage;
    private final Path dataDirectory;
    private final Path workDirectory;
    private final Path controlFile;
    private final Path lockFile;
    private final Path recordFile;

    FenceFiles(Storage storage, Path dataDirectory) {
        this.storage = storage;
        this.dataDirectory = dataDirectory;
        this.workDirectory = dataDirectory.resolve(Fence.DIRECTORY);
        this.controlFile = dataDirectory.resolve(ControlFile.PATH);
        this.lockFile = dataDirectory.resolve(LOCK_FILE);
        this.recordFile = workDirectory.resolve(FenceRecord.NAME);
    }

    Path dataDirectory() {
        return dataDirectory;
    }

    Path workDirectory() {
        return workDirectory;
    }

    FenceNotice notice() {
        return new FenceNotice(storage, this);
    }

    /** A link of this name is not one of ours, and what it leads to must not be emptied. */
    boolean hasWorkDirectory() {
        return is(FileStatus.Type.DIRECTORY, workDirectory);
    }

    void createWorkDirectory() {
        try {
            storage.createDirectory(workDirectory);
        } catch (FileAlreadyExistsException e) {
            throw new ColdvacException(
                    ErrorCode.UNSAFE_PATH,
                    workDirectory + " is in the way of coldvac's work directory. Move it elsewhere.",
                    e);
        } catch (IOException e) {
            throw ColdvacException.io("create", workDirectory, e);
        }
        sync(dataDirectory);
    }

    void requireNoIntent() {
        for (String name : SmallFiles.list(storage, workDirectory)) {
            if (name.startsWith(Fence.INTENT_PREFIX)) {
                throw new ColdvacException(
                        ErrorCode.RECOVERY_FAILED,
                        "The work that " + workDirectory.resolve(name) + " records is not finished.");
            }
        }
    }

    void deleteWorkDirectory() {
        try {
            for (String name : storage.list(workDirectory)) {
                storage.delete(workDirectory.resolve(name));
            }
            storage.delete(workDirectory);
        } catch (IOException e) {
            throw ColdvacException.io("remove", workDirectory, e);
        }
    }

    /** Whether postmaster.pid is ours. Its text is never synced, so beside a work directory a blank one counts. */
    boolean hasLockFile() {
        if (!is(FileStatus.Type.FILE, lockFile)) {
            return false;
        }
        byte[] start = read(lockFile, LOCK_MARK.length());
        byte[] mark = LOCK_MARK.getBytes(StandardCharsets.US_ASCII);
        boolean unfinished =
                Arrays.equals(start, Arrays.copyOf(mark, start.length)) || Arrays.equals(start, new byte[start.length]);
        return Arrays.equals(start, mark) || (unfinished && hasWorkDirectory());
    }

    void createLockFile() {
        try (StorageFile file = storage.create(lockFile, controlFile)) {
            file.write(MemorySegment.ofArray(LOCK_TEXT.getBytes(StandardCharsets.US_ASCII)), 0);
        } catch (FileAlreadyExistsException e) {
            throw new ColdvacException(
                    ErrorCode.SERVER_RUNNING,
                    "A PostgreSQL server is running in " + dataDirectory + ": " + LOCK_FILE
                            + " appeared as the job began. Stop the server, then try again.",
                    e);
        } catch (IOException e) {
            throw ColdvacException.io("create", lockFile, e);
        }
    }

    void deleteLockFile() {
        try {
            storage.delete(lockFile);
        } catch (IOException e) {
            throw ColdvacException.io("remove", lockFile, e);
        }
    }

    void syncDataDirectory() {
        sync(dataDirectory);
    }

    Optional<FenceRecord> readRecord() {
        return hasWorkDirectory() && is(FileStatus.Type.FILE, recordFile)
                ? FenceRecord.decode(read(recordFile, FenceRecord.BYTES + 1), recordFile)
                : Optional.empty();
    }

    void writeRecord(FenceRecord record) {
        try (StorageFile file = storage.create(recordFile, controlFile)) {
            file.write(MemorySegment.ofArray(record.encode()), 0);
            file.sync();
        } catch (IOException e) {
            throw ColdvacException.io("write", recordFile, e);
        }
        sync(workDirectory);
    }

    /** Empty if there is none that coldvac understands; admission has the words for that. */
    Optional<ControlFile> readControl() {
        if (!is(FileStatus.Type.FILE, controlFile)) {
            return Optional.empty();
        }
        byte[] sector = read(controlFile, ControlFile.SECTOR_BYTES);
        try {
            return Optional.of(ControlFile.parse(sector));
        } catch (ColdvacException e) {
            return Optional.empty();
        }
    }

    void writeControl(ControlFile control) {
        try (StorageFile file = storage.open(controlFile, true)) {
            file.write(MemorySegment.ofArray(control.toSector()), 0);
            file.sync();
        } catch (IOException e) {
            throw ColdvacException.io("write", controlFile, e);
        }
    }

    void syncControl() {
        try (StorageFile file = storage.open(controlFile, true)) {
            file.sync();
        } catch (IOException e) {
            throw ColdvacException.io("sync", controlFile, e);
        }
    }

    void requireUnsharedControl() {
        status(controlFile).ifPresent(status -> Redo.requireUnshared(controlFile, status));
    }

    boolean is(FileStatus.Type type, Path path) {
        return status(path).filter(status -> status.type() == type).isPresent();
    }

    private Optional<FileStatus> status(Path path) {
        try {
            return storage.status(path);
        } catch (IOException e) {
            throw ColdvacException.io("examine", path, e);
        }
    }

    private byte[] read(Path file, int maxBytes) {
        try {
            return storage.readBytes(file, maxBytes);
        } catch (IOException e) {
            throw ColdvacException.io("read", file, e);
        }
    }

    private void sync(Path directory) {
        try {
            storage.syncDirectory(directory);
        } catch (IOException e) {
            throw ColdvacException.io("sync", directory, e);
        }
    }
}
