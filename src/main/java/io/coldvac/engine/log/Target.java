package io.coldvac.engine.log;

import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.relation.RelationFile;
import io.coldvac.engine.relation.Segments;

/** An open fork, as the place where batches end up. */
public final class Target {
    public final RelationFile relation;
    public final ForkType type;
    public final Segments segments;

    /** The length of the files before the first batch. */
    public final int blocksAtOpen;

    /** The sequence number of the last batch committed to the fork. */
    public volatile long lastSequence;

    /** Whether a page that a scan has changed may be read again. */
    public volatile boolean rereads = true;

    public Target(RelationFile relation, ForkType type, Segments segments, int blocksAtOpen) {
        this.relation = relation;
        this.type = type;
        this.segments = segments;
        this.blocksAtOpen = blocksAtOpen;
    }
}
