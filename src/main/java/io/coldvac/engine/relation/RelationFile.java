package io.coldvac.engine.relation;

import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.format.RelFileLocator;
import java.nio.file.Path;

/**
 * Where a table or an index is stored.
 *
 * @param path the main fork's first segment, with links resolved
 * @param name the relation's qualified SQL name, for messages
 * @param logged whether its changes belong in WAL
 */
public record RelationFile(RelFileLocator locator, Path path, String name, boolean logged, TableRef table) {
    public Path segmentPath(ForkType fork, int segment) {
        return path.resolveSibling(path.getFileName() + segmentSuffix(fork, segment));
    }

    static String segmentSuffix(ForkType fork, int segment) {
        return segment == 0 ? fork.suffix() : fork.suffix() + "." + segment;
    }
}
