package io.coldvac.engine.fence;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.io.Storage;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Keeps PostgreSQL out of a data directory from a job's first read until its pages are whole, across crashes too.
 *
 * <p>There are two barriers. A {@code postmaster.pid} that holds no process id stops the server with a message that
 * names coldvac. Start scripts delete that file, so the control file also gets a state that no server accepts, and a
 * {@link FenceNotice} explains that one.
 *
 * <p>The control file alone says whether the logs must be replayed: it is durably poisoned before the first page is
 * written, and restored only after the last is durable. With any other control file a server may have run since, and
 * old pages must not be written over its work. The caller holds the exclusive {@link DirectoryLock} throughout.
 */
public final class Fence {
    /** The work directory, inside the data directory, so that a copy of a fenced cluster can be recovered too. */
    public static final String DIRECTORY = "coldvac_work";

    /** A file in the work directory whose name starts like this stands for work that has to be carried to its end. */
    public static final String INTENT_PREFIX = "intent-";

    private final FenceFiles files;
    private final FenceRecord record;

    private Fence(FenceFiles files, FenceRecord record) {
        this.files = files;
        this.record = record;
    }

    /** Whether either barrier stands, because a job is at work or died. */
    public static boolean isUp(Storage storage, Path dataDirectory) {
        FenceFiles files = new FenceFiles(storage, dataDirectory);
        return files.readControl().filter(Fence::isPoisoned).isPresent() || files.hasLockFile();
    }

    /** Whether a job has left anything at all: a barrier, or only its work directory or its notice. */
    public static boolean hasTraces(Storage storage, Path dataDirectory) {
        FenceFiles files = new FenceFiles(storage, dataDirectory);
        return files.hasWorkDirectory() || files.notice().isPosted() || isUp(storage, dataDirectory);
    }

    /** Throws what {@link #raise} would for a control file that another copy shares. It writes nothing. */
    public static void requireRaisable(Storage storage, Path dataDirectory) {
        new FenceFiles(storage, dataDirectory).requireUnsharedControl();
    }

    /** Fences a cluster whose control file is still {@code admitted}. If that fails, the directory is as it was. */
    public static Fence raise(Storage storage, Path dataDirectory, ControlFile admitted, boolean usesWal) {
        if (isUp(storage, dataDirectory)) {
            throw new ColdvacException(
                    ErrorCode.RECOVERY_NEEDED,
                    "An interrupted coldvac job left " + dataDirectory + " fenced. Run: coldvac recover "
                            + dataDirectory);
        }
        FenceFiles files = new FenceFiles(storage, dataDirectory);
        files.requireUnsharedControl();
        removeLeftovers(files);
        long token = ThreadLocalRandom.current().nextLong();
        Fence fence = new Fence(files, new FenceRecord(admitted, usesWal, token));
        try {
            fence.build();
        } catch (ColdvacException failure) {
            try {
                resume(storage, dataDirectory).ifPresent(_ -> fence.lift(admitted));
            } catch (ColdvacException second) {
                failure.addSuppressed(second);
            }
            throw failure;
        }
        return fence;
    }

    private void build() {
        // The directory is durable first: only it shows that a lock file which lost its text is ours.
        files.createWorkDirectory();
        files.createLockFile();
        if (!files.readControl().equals(Optional.of(saved()))) {
            throw new ColdvacException(
                    ErrorCode.IMAGE_CHANGED,
                    "The control file of " + files.dataDirectory()
                            + " changed as the job began, so a server has run there. Stop it, then try again.");
        }
        files.notice().post();
        files.writeRecord(record);
        files.writeControl(poisoned());
    }

    /**
     * Takes over the fence of a job that died, if its logs must be replayed. Otherwise removes what the job left, and
     * returns nothing.
     */
    public static Optional<Fence> resume(Storage storage, Path dataDirectory) {
        FenceFiles files = new FenceFiles(storage, dataDirectory);
        Optional<Fence> found = files.readRecord().map(record -> new Fence(files, record));
        if (found.isPresent() && found.get().holdsControl()) {
            files.requireUnsharedControl();
            return found;
        }
        Optional<ControlFile> control = files.readControl();
        if (control.filter(Fence::isPoisoned).isPresent() || (control.isEmpty() && found.isPresent())) {
            throw unrecoverable(files);
        }
        removeLeftovers(files);
        return Optional.empty();
    }

    private static ColdvacException unrecoverable(FenceFiles files) {
        String record = files.workDirectory().resolve(FenceRecord.NAME).toString();
        String message = "A coldvac job was interrupted in " + files.dataDirectory() + ", but " + record
                + " is missing, is damaged or does not match " + ControlFile.PATH
                + ", so half-written pages cannot be repaired. Copy the data directory again with " + DIRECTORY
                + " in it, or restore it from a backup.";
        return new ColdvacException(ErrorCode.RECOVERY_FAILED, message, null, null, record, null);
    }

    private static void removeLeftovers(FenceFiles files) {
        // The job may have died, or its fsync failed, just after it restored the control file. That must be durable
        // before the logs go. Without our lock file a server may own the file by now, so then it is not written.
        Optional<ControlFile> control = files.readControl();
        if (control.isPresent() && files.hasLockFile()) {
            files.writeControl(control.get());
        } else if (control.isPresent() && files.hasWorkDirectory()) {
            files.syncControl();
        }
        takeDown(files);
    }

    private static void takeDown(FenceFiles files) {
        files.notice().remove();
        if (files.hasLockFile()) {
            files.deleteLockFile();
        }
        if (files.hasWorkDirectory()) {
            files.syncDataDirectory();
            // Not synced: should a power cut bring the directory back, it stops nobody and the next job removes it.
            files.deleteWorkDirectory();
        }
    }

    /** Opens the cluster to PostgreSQL again. Every page must be durable. */
    public void lift(ControlFile control) {
        requireUnreplaced();
        if (!holdsControl()) {
            throw tampered(ControlFile.PATH);
        }
        files.requireNoIntent();
        files.writeControl(control);
        takeDown(files);
    }

    /** A disk that tears even one sector spoils the control file. While our lock file stands, no server has run. */
    private boolean holdsControl() {
        Optional<ControlFile> control = files.readControl();
        return control.isPresent() ? control.get().equals(poisoned()) : files.hasLockFile();
    }

    /** Throws {@code IMAGE_CHANGED} if someone has removed this job's record or put another in its place. */
    public void requireUnreplaced() {
        if (!files.readRecord().equals(Optional.of(record))) {
            throw tampered(DIRECTORY);
        }
    }

    private ColdvacException tampered(String what) {
        return new ColdvacException(
                ErrorCode.IMAGE_CHANGED,
                "Something else changed " + what + " in " + files.dataDirectory()
                        + " while the job ran. Run coldvac verify before you rely on this cluster.");
    }

    /** The control file as the job found it. */
    public ControlFile saved() {
        return record.saved();
    }

    /** Whether the job appends to the cluster's WAL. */
    public boolean usesWal() {
        return record.usesWal();
    }

    /** Where the journal belongs. */
    public Path directory() {
        return files.workDirectory();
    }

    private ControlFile poisoned() {
        return saved().withState(ControlFile.STATE_FENCED);
    }

    private static boolean isPoisoned(ControlFile control) {
        return control.state() == ControlFile.STATE_FENCED;
    }
}
