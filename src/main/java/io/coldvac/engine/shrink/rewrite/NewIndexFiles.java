package io.coldvac.engine.shrink.rewrite;

import static java.util.Objects.requireNonNull;

import io.coldvac.engine.format.RelFileLocator;
import io.coldvac.engine.io.SmallFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The files of a rewritten index, while they lie beside those of the old one. */
public record NewIndexFiles(Site site, RelFileLocator locator) {
    private static final String MARK_PREFIX = "rewritten-";

    /** PostgreSQL's tools pass over names that start like this. */
    private static final String PREFIX = "pgsql_tmp_coldvac_";

    Path directory() {
        return requireNonNull(site.layout().path(locator).getParent());
    }

    public Path segment(int number) {
        return directory().resolve(prefix() + number);
    }

    private String prefix() {
        return PREFIX + Integer.toUnsignedString(locator.relNumber()) + ".";
    }

    /** An empty file that says that the new files are durable, and only renames are left. */
    Path mark() {
        return site.workDirectory().resolve(MARK_PREFIX + IntentFile.nameOf(locator));
    }

    /** Removes the files of those that have no mark. That takes a listing, since a power cut can leave any segment. */
    public static void discardUnmarked(Site site, List<RelFileLocator> indexes) {
        Map<Path, Set<String>> prefixes = indexes.stream()
                .map(locator -> new NewIndexFiles(site, locator))
                .filter(files -> !site.exists(files.mark()))
                .collect(Collectors.groupingBy(
                        NewIndexFiles::directory, Collectors.mapping(NewIndexFiles::prefix, Collectors.toSet())));
        prefixes.forEach((directory, unmarked) -> {
            SmallFiles.list(site.storage(), directory).stream()
                    .filter(name -> unmarked.contains(name.substring(0, name.indexOf('.') + 1)))
                    .forEach(name -> site.delete(directory.resolve(name)));
            site.barrier().changed(directory);
        });
        site.barrier().await();
    }
}
