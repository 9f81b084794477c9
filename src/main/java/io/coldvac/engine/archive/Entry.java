package io.coldvac.engine.archive;

import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.jspecify.annotations.Nullable;

/**
 * What tar and zip agree on about one member.
 *
 * @param path relative to the top of the staging tree
 * @param mode permission bits, or 0 where the archive has none
 */
record Entry(
        Path path,
        int mode,
        @Nullable Owner owner,
        @Nullable FileTime modified) {

    /** The resource forks and folder settings that macOS slips into archives. PostgreSQL's tools trip over them. */
    boolean isDebris() {
        for (Path step : path) {
            String name = step.toString();
            if (name.startsWith("._") || name.equals(".DS_Store") || name.equals("__MACOSX")) {
                return true;
            }
        }
        return false;
    }
}
