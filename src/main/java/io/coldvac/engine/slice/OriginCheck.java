package io.coldvac.engine.slice;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ClusterLayout;
import io.coldvac.engine.layout.SliceManifest;
import io.coldvac.engine.work.WorkControl;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;

/** Proves that a cluster is still what a slice was cut from, so that the slice's changes fit it. */
final class OriginCheck {
    private static final String ADVICE = " Nothing was applied. Make a new slice, or vacuum the cluster in place.";

    private final Storage storage;
    private final SliceManifest manifest;
    private final WorkControl work;

    OriginCheck(Storage storage, SliceManifest manifest, WorkControl work) {
        this.storage = storage;
        this.manifest = manifest;
        this.work = work;
    }

    void requireSameControl(ControlFile control) {
        if (control.systemIdentifier() != manifest.origin().systemIdentifier()) {
            throw changed("The slice was cut from another cluster, whose system identifier is "
                    + Long.toUnsignedString(manifest.origin().systemIdentifier()) + ".");
        }
        if (!control.equals(manifest.origin())) {
            throw changed("The origin's control file has changed since the slice was made: PostgreSQL has run on it, "
                    + "coldvac has, or this slice is applied already, perhaps only in part.");
        }
    }

    /** A job without WAL changes the tables and can leave the control file as it was. */
    void requireSameFiles(Map<String, Path> files) throws IOException {
        Set<SliceManifest.Member> exported = Set.copyOf(manifest.files());
        for (Map.Entry<String, Path> file : files.entrySet()) {
            if (!exported.contains(MemberStream.describe(storage, file.getKey(), file.getValue(), work))) {
                throw changed("The origin's file " + file.getKey() + " has changed since the slice was made: a job "
                        + "without WAL has run on it, or this slice is applied already, perhaps only in part.");
            }
        }
    }

    /** These files have no checksums of their own, and one wrong bit in them would have cost a committed row. */
    void requireSameStatus(ClusterLayout slice) throws IOException {
        for (SliceManifest.Member file : manifest.files()) {
            if (SliceFiles.STATUS_DIRECTORIES.contains(SliceFiles.parent(file.path()))
                    && !file.equals(MemberStream.describe(storage, file.path(), slice.inside(file.path()), work))) {
                throw SliceManifest.incomplete(file.path(), "is damaged, so the slice's vacuum cannot be trusted");
            }
        }
    }

    private static ColdvacException changed(String cause) {
        return new ColdvacException(ErrorCode.IMAGE_CHANGED, cause + ADVICE);
    }
}
