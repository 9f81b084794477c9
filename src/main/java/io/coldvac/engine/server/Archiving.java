package io.coldvac.engine.server;

import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ClusterLayout;
import io.coldvac.engine.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Whether an isolated server has to mark its finished segments for the cluster's own archiver. */
final class Archiving {
    /** A site's note that it has to. The setting may be in the file that the site has put away. */
    static final String NOTE = "archiving";

    private Archiving() {}

    /** Where the configuration is out of sight, it may be. */
    static boolean isWanted(Storage storage, ClusterLayout layout, Settings own) throws IOException {
        return isAwaited(storage, layout)
                || !own.isKnown("archive_mode")
                || own.text("archive_mode").filter("always"::equalsIgnoreCase).isPresent()
                || own.bool("archive_mode", false);
    }

    static boolean isAwaited(Storage storage, ClusterLayout layout) throws IOException {
        Path status = layout.walDirectory().resolve("archive_status");
        return Files.isDirectory(status) && storage.list(status).stream().anyMatch(name -> name.endsWith(".ready"));
    }
}
