package io.coldvac.engine.relation;

import static java.util.Objects.requireNonNull;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.format.RelFileLocator;
import io.coldvac.engine.io.FileStatus;
import io.coldvac.engine.io.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.IntToLongFunction;
import java.util.stream.LongStream;

/**
 * Where a table or an index is stored.
 *
 * @param path the main fork's first segment, with links resolved
 * @param name the relation's qualified SQL name, for messages
 * @param logged whether its changes belong in WAL
 */
public record RelationFile(RelFileLocator locator, Path path, String name, boolean logged, TableRef table) {
    public Path directory() {
        return requireNonNull(path.getParent());
    }

    public Path segmentPath(ForkType fork, int segment) {
        return segmentPath(path, fork, segment);
    }

    static Path segmentPath(Path main, ForkType fork, long segment) {
        String suffix = segmentSuffix(fork, segment);
        return suffix.isEmpty() ? main : main.resolveSibling(main.getFileName() + suffix);
    }

    /** The bytes of each of a fork's files, up to the first that is missing. Nothing about them is checked. */
    public LongStream segmentSizes(Storage storage, ForkType fork) {
        return segmentSizes(storage, path, fork);
    }

    static LongStream segmentSizes(Storage storage, Path main, ForkType fork) {
        return LongStream.of(walk(segment -> {
            Path file = segmentPath(main, fork, segment);
            try {
                return storage.status(file).map(FileStatus::size).orElse(-1L);
            } catch (IOException e) {
                throw ColdvacException.io("read", file, e);
            }
        }));
    }

    /** Asks for the size of one segment after another, until that is negative. */
    static long[] walk(IntToLongFunction sizeOf) {
        long[] sizes = {};
        for (long size = sizeOf.applyAsLong(0); size >= 0; size = sizeOf.applyAsLong(sizes.length)) {
            sizes = Arrays.copyOf(sizes, sizes.length + 1);
            sizes[sizes.length - 1] = size;
        }
        return sizes;
    }

    static String segmentSuffix(ForkType fork, long segment) {
        return segment == 0 ? fork.suffix() : fork.suffix() + "." + segment;
    }
}
