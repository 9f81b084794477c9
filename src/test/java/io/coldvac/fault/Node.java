package io.coldvac.fault;

import java.util.random.RandomGenerator;

/** A file or directory of a {@link SimulatedStorage}: what a reader sees, and what the device holds. */
sealed interface Node permits FileNode, DirectoryNode {
    /** An independent node in the same state. */
    Node copy();

    /** Settles every unsynced change one way or the other. Afterwards readers see what the device holds. */
    void cutPower(Loss loss, RandomGenerator random);

    /** Syncs this node and all below it. */
    void syncAll();
}
