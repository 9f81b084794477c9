package io.coldvac.service.image.store;

import io.coldvac.engine.archive.Attributes;
import io.coldvac.engine.layout.ClusterLocation;
import java.nio.file.Path;
import java.time.Instant;

/**
 * A data directory, or a slice of one, under a name.
 *
 * @param id tells this image from a deleted one of the same name; a replacement keeps it
 * @param attributes the owners and modes that a stored image arrived with
 */
public record Image(
        String name, String id, Kind kind, Instant createdAt, ClusterLocation location, Attributes attributes) {
    /** Whose the files are. */
    public enum Kind {
        /** Uploaded. coldvac owns the files. */
        STORED,
        /** A directory of somebody else's, which coldvac never deletes. */
        ATTACHED
    }

    /** The same for two names of one directory. */
    public Path identity() {
        return location.dataDirectory();
    }
}
