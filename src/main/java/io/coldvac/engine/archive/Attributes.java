package io.coldvac.engine.archive;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What an archive said of its files and the service cannot put on them. Keys are paths inside the data directory,
 * which itself is the empty path.
 *
 * @param owners only where the owner differs from that of the directory above. So there is one entry for most
 *     clusters, and a file that a job adds belongs to whoever owns its neighbours.
 * @param modes only those that would have locked the service out of the file
 */
public record Attributes(Map<String, Owner> owners, Map<String, Integer> modes) {
    /** The files speak for themselves, as in an attached directory. */
    public static final Attributes NONE = new Attributes(Map.of(), Map.of());

    public Attributes {
        owners = Map.copyOf(owners);
        modes = Map.copyOf(modes);
    }

    @Nullable
    Owner ownerOf(String path) {
        String at = path;
        while (!at.isEmpty() && !owners.containsKey(at)) {
            at = at.substring(0, Math.max(0, at.lastIndexOf('/')));
        }
        return owners.get(at);
    }
}
