package io.coldvac.engine.layout;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.error.Remedies;
import io.coldvac.engine.format.PgVersion;
import io.coldvac.engine.io.FileStatus;
import io.coldvac.engine.io.SmallFiles;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.relation.Redo;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a PostgreSQL server would write to if it were started on a directory. coldvac checks each file as it comes to
 * it; a server follows every link, knows no mapping and writes through hard links, so all is checked beforehand.
 */
public final class ServerReach {
    private final Storage storage;
    private final ClusterLayout layout;
    private final Set<Path> seen = new HashSet<>();

    private ServerReach(Storage storage, ClusterLayout layout) {
        this.storage = storage;
        this.layout = layout;
    }

    /** Throws unless the server would change this cluster's own files only. */
    public static void check(Storage storage, ClusterLocation location, PgVersion version) {
        new ServerReach(storage, ClusterLayout.resolve(storage, location, version)).check(version);
    }

    private void check(PgVersion version) {
        Path directory = layout.dataDirectory();
        Map<String, Path> listed = TablespaceMap.read(storage, directory);
        Map<String, Path> tablespaces = new HashMap<>();
        layout.tablespaces()
                .forEach((oid, place) -> tablespaces.put("pg_tblspc/" + Integer.toUnsignedString(oid), place));
        listed.forEach((link, place) -> tablespaces.computeIfAbsent(link, _ -> acceptListed(link, place)));
        tablespaces.forEach((link, place) -> {
            requireLeadsTo(link, listed.getOrDefault(link, directory.resolve(link)), place, listed.containsKey(link));
            visit(place.resolve(version.tablespaceDirectory()));
        });
        requireLeadsTo("pg_wal", directory.resolve("pg_wal"), layout.walDirectory(), false);
        for (String name : SmallFiles.list(storage, directory)) {
            // Settings, keys and logs are often linked on purpose, and hold no data.
            if (name.matches("base|global|postmaster\\.opts|pg_(?!log$|tblspc$)[a-z_]+")) {
                visit(directory.resolve(name));
            }
        }
    }

    private Path acceptListed(String link, Path place) {
        try {
            return layout.accept(link, place);
        } catch (ColdvacException e) {
            throw e.prefixed("PostgreSQL would make its links from " + TablespaceMap.FILE + ", so correct that file if"
                    + " the tablespace is elsewhere. By it, ");
        }
    }

    private void requireLeadsTo(String link, Path followed, Path place, boolean listed) {
        if (!followed.equals(place) && !leadsTo(followed, place)) {
            String message = "The files of " + link + " are in " + place + ", but PostgreSQL would "
                    + (listed
                            ? "make that link anew, to " + followed + ". Correct " + TablespaceMap.FILE + " first."
                            : "follow the link itself, which leads elsewhere. Correct it first:"
                                    + Remedies.script(List.of(
                                            "ln -sfnT " + Remedies.quote(place) + " " + Remedies.quote(followed))));
            throw new ColdvacException(ErrorCode.LINK_NOT_ALLOWED, message, null, null, link, null);
        }
    }

    private boolean leadsTo(Path path, Path place) {
        try {
            return storage.realPath(path).equals(place);
        } catch (IOException e) {
            return false;
        }
    }

    private void visit(Path path) {
        FileStatus status = SmallFiles.status(storage, path).orElse(null);
        if (status == null) {
            return;
        }
        if (status.type() == FileStatus.Type.LINK) {
            visit(layout.followOwn(path));
        } else if (status.type() == FileStatus.Type.DIRECTORY && seen.add(path)) {
            SmallFiles.list(storage, path).stream()
                    .filter(name -> !name.equals("lost+found"))
                    .forEach(name -> visit(path.resolve(name)));
        } else {
            Redo.requireUnshared(path, status);
        }
    }
}
