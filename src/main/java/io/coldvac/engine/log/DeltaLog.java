package io.coldvac.engine.log;

import io.coldvac.engine.edit.PageWatch;
import io.coldvac.engine.format.Page;
import org.jspecify.annotations.Nullable;

/** A log that encodes pages into their batch's {@link PageDelta}. */
public interface DeltaLog extends RedoLog {
    @Override
    default boolean usesOldPages() {
        return true;
    }

    @Override
    default void encodePage(RunBuffer buffer, int block, Page page, @Nullable PageWatch old, boolean checksum) {
        if (old == null) {
            buffer.deltaWriter.addWhole(block, page, checksum);
        } else {
            buffer.deltaWriter.addChange(block, page, old, checksum);
        }
    }
}
