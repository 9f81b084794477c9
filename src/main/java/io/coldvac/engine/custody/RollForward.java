package io.coldvac.engine.custody;

import io.coldvac.engine.fence.Fence;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ClusterLocation;

/**
 * The recovery of work that replaying the logs does not make whole, and that must be carried to its end instead. Such
 * work lies above this package, and every recovery has to reach it, whoever began that. So it is named in {@code
 * META-INF/services}, and {@link Recovery} asks each one after the logs are in place and before the fence is lifted.
 */
public interface RollForward {
    /**
     * Does nothing unless the fence's directory holds this work's record of intent. It must bear being cut off and
     * repeated. If it throws, the fence stays.
     *
     * @return the control file to lift the fence with
     */
    ControlFile finish(Storage storage, ClusterLocation location, Fence fence, ControlFile control);
}
