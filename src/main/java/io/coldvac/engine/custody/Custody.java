package io.coldvac.engine.custody;

import static java.util.Objects.requireNonNull;

import io.coldvac.engine.admission.Admission;
import io.coldvac.engine.admission.Assessment;
import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.fence.DirectoryLock;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.engine.work.WorkControl;
import java.nio.file.Path;
import java.util.function.Function;

/**
 * The hold on a cluster within which all work on it is done. It is the lock alone: the fence stands only during a
 * {@link #write}. So one custody can span several writes, with PostgreSQL running in between, and each begins with a
 * new admission.
 */
public final class Custody implements AutoCloseable {
    private final Storage storage;
    private final ClusterLocation location;
    private final boolean exclusive;
    private final DirectoryLock lock;

    private Custody(Storage storage, ClusterLocation location, boolean exclusive) {
        this.storage = storage;
        this.location = location;
        this.exclusive = exclusive;
        Path data = location.dataDirectory();
        try {
            this.lock = exclusive ? DirectoryLock.exclusive(storage, data) : DirectoryLock.shared(storage, data);
        } catch (ColdvacException e) {
            if (e.code() == ErrorCode.IMAGE_BUSY) {
                throw e;
            }
            // Admission explains a path that is no cluster far better than the lock can.
            Assessment found = Admission.assess(storage, location);
            throw found.control() == null ? found.blockers().getFirst() : e;
        }
    }

    /** For a writer. Throws {@code IMAGE_BUSY} if anyone else has the cluster. */
    public static Custody exclusive(Storage storage, ClusterLocation location) {
        return new Custody(storage, location, true);
    }

    /** For a reader. Throws {@code IMAGE_BUSY} if a writer has the cluster. */
    public static Custody shared(Storage storage, ClusterLocation location) {
        return new Custody(storage, location, false);
    }

    /**
     * Runs a reader from lock to release. It raises no fence, so it can only find out afterwards whether a server was
     * started. What it read then means nothing, least of all damage.
     *
     * @param activity what the error calls the reading, such as "dry run"
     */
    public static <T> T read(Storage storage, ClusterLocation location, String activity, Function<Admitted, T> reader) {
        try (Custody custody = shared(storage, location)) {
            Admitted admitted = custody.admit();
            try {
                return reader.apply(admitted);
            } finally {
                custody.requireUnchanged(admitted.cluster().control(), activity);
            }
        }
    }

    /** Throws the first reason why no job can run on the cluster as it is now. */
    public Admitted admit() {
        return admit(false);
    }

    private Admitted admit(boolean recovered) {
        Assessment found = Admission.admit(storage, location);
        return new Admitted(
                Cluster.open(storage, location, requireNonNull(found.control())), recovered, found.warnings());
    }

    /** Admission for a writer, which first finishes what a job that died has left. */
    public Admitted recoverAndAdmit(WorkControl control) {
        control.guardWrite();
        return admit(recover());
    }

    /** Returns false if no job had left anything behind. */
    boolean recover() {
        requireExclusive();
        return Recovery.recoverLocked(storage, location);
    }

    /**
     * Fences the cluster, checks the work, runs it and commits. After a failure what was logged is recovered, or else
     * the error says that the fence stands.
     */
    public void write(Admitted admitted, Work work) {
        requireExclusive();
        Work.Terms terms = work.terms();
        Cluster cluster = admitted.cluster();
        try (WriteSession session =
                WriteSession.begin(storage, location, cluster.control(), terms.scan(), terms.control())) {
            CheckedWork.of(storage, cluster, work).write(session);
        } catch (RuntimeException | OutOfMemoryError e) {
            throw StandingFence.explain(storage, location, e);
        }
    }

    private void requireExclusive() {
        if (!exclusive) {
            throw new IllegalStateException("a reader's custody allows no writing");
        }
    }

    private void requireUnchanged(ControlFile admitted, String activity) {
        Assessment now = Admission.assess(storage, location);
        if (!now.usable() && now.blockers().getFirst().code() == ErrorCode.IO_ERROR) {
            throw now.blockers().getFirst();
        }
        if (!now.usable() || !admitted.equals(now.control())) {
            throw new ColdvacException(
                    ErrorCode.IMAGE_CHANGED,
                    "The cluster was started or changed during the " + activity
                            + ", so its figures mean nothing. Stop it and try again.");
        }
    }

    @Override
    public void close() {
        lock.close();
    }
}
