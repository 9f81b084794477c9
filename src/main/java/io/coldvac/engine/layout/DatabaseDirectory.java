package io.coldvac.engine.layout;

import io.coldvac.engine.format.PgVersion;
import io.coldvac.engine.format.RelFileLocator;
import io.coldvac.engine.io.FileStatus;
import io.coldvac.engine.io.SmallFiles;
import io.coldvac.engine.io.Storage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Where one database has files in one tablespace. It is found by its name alone, without the catalogs. */
public record DatabaseDirectory(int tablespace, int database) {
    /** The shared catalogs' directory comes first. */
    public static List<DatabaseDirectory> allIn(Storage storage, ClusterLayout layout, PgVersion version) {
        Map<Integer, Path> tablespaces = new LinkedHashMap<>();
        tablespaces.put(RelFileLocator.DEFAULT_TABLESPACE, layout.inside("base"));
        layout.tablespaces()
                .forEach((oid, place) ->
                        tablespaces.put(oid, layout.follow(place.resolve(version.tablespaceDirectory()))));
        List<DatabaseDirectory> all = new ArrayList<>();
        all.add(new DatabaseDirectory(RelFileLocator.GLOBAL_TABLESPACE, 0));
        tablespaces.forEach((tablespace, place) -> namesIn(storage, place).stream()
                .filter(ClusterLayout::isOid)
                .forEach(name -> all.add(new DatabaseDirectory(tablespace, Integer.parseUnsignedInt(name)))));
        return all;
    }

    /** Throws if it is not known to be this cluster's own. */
    public Path path(ClusterLayout layout) {
        return layout.directory(tablespace, database);
    }

    /** Of the relation whose files begin with this OID. */
    public RelFileLocator locator(String number) {
        return new RelFileLocator(tablespace, database, Integer.parseUnsignedInt(number));
    }

    /** None, if that is no directory. */
    public static List<String> namesIn(Storage storage, Path directory) {
        return SmallFiles.is(FileStatus.Type.DIRECTORY, storage, directory)
                ? SmallFiles.list(storage, directory)
                : List.of();
    }
}
