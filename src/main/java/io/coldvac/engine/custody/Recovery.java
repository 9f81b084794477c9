package io.coldvac.engine.custody;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.fence.Fence;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ClusterLayout;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.engine.log.Journal;
import io.coldvac.engine.log.SliceLog;
import io.coldvac.engine.relation.Redo;
import io.coldvac.engine.wal.WalRecovery;
import java.io.IOException;
import java.util.ServiceLoader;

/**
 * Finishes the writes of a job that died, and lifts its fence. It needs the directory alone: the catalogs may be half
 * written. Every step can be repeated, so a crash in here is mended by running it again.
 */
public final class Recovery {
    private Recovery() {}

    /** Returns false if no job had left anything behind. Throws {@code IMAGE_BUSY} if one is still at work. */
    public static boolean recover(Storage storage, ClusterLocation location) {
        // Readers may go on, and a read-only directory is no error, as long as there is nothing to do.
        try (Custody _ = Custody.shared(storage, location)) {
            if (!Fence.hasTraces(storage, location.dataDirectory())) {
                return false;
            }
        }
        try (Custody custody = Custody.exclusive(storage, location)) {
            return custody.recover();
        }
    }

    /** As {@link #recover}, for a caller that holds the exclusive lock. */
    static boolean recoverLocked(Storage storage, ClusterLocation location) {
        if (!Fence.hasTraces(storage, location.dataDirectory())) {
            return false;
        }
        // Through a link, the fence that was found may be another cluster's.
        ClusterLayout.requireOwnControlFile(storage, location);
        try {
            takeOver(storage, location);
        } catch (RuntimeException | OutOfMemoryError e) {
            throw StandingFence.explain(storage, location, e);
        }
        return true;
    }

    /** For a caller that knows the fence to be this cluster's, and explains a failure itself. */
    static void takeOver(Storage storage, ClusterLocation location) {
        Fence.resume(storage, location.dataDirectory()).ifPresent(fence -> {
            ControlFile control = redoLogs(storage, location, fence);
            for (RollForward work : ServiceLoader.load(RollForward.class, RollForward.class.getClassLoader())) {
                control = work.finish(storage, location, fence, control);
            }
            fence.lift(control);
        });
    }

    /** Makes all that the job logged durable in place, and returns the control file that goes with it. */
    private static ControlFile redoLogs(Storage storage, ClusterLocation location, Fence fence) {
        ControlFile control = fence.saved();
        ClusterLayout layout = ClusterLayout.resolve(storage, location, control.version());
        try (Redo redo = new Redo(storage, control, layout::path)) {
            // The WAL comes first: it frees a reserve of space, which the rest may need on a full disk.
            if (fence.usesWal()) {
                control = WalRecovery.redo(storage, location.dataDirectory(), layout.walDirectory(), control, redo);
            }
            Journal.redo(storage, fence.directory(), redo);
            SliceLog.redo(storage, location.dataDirectory(), redo);
            redo.sync();
            return control;
        } catch (IOException e) {
            throw ColdvacException.io("replay the logs of", location.dataDirectory(), e);
        }
    }
}
