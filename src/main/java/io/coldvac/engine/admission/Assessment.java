package io.coldvac.engine.admission;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.format.ControlFile;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Admission's verdict on a directory.
 *
 * @param control absent where it cannot be read
 * @param blockers why no job can run, the most basic reason first, each with the way out
 */
public record Assessment(
        ClusterState state, @Nullable ControlFile control, List<ColdvacException> blockers, List<String> warnings) {
    public Assessment {
        blockers = List.copyOf(blockers);
        warnings = List.copyOf(warnings);
    }

    public boolean usable() {
        return blockers.isEmpty();
    }
}
