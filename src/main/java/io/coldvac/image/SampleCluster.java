package io.coldvac.image;

import static java.util.Objects.requireNonNull;

import io.coldvac.error.ColdvacException;
import io.coldvac.image.archive.Assembly;
import io.coldvac.image.archive.Attributes;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;

/** The small cluster that the jar carries, so that coldvac can be tried with no PostgreSQL at hand. */
public final class SampleCluster {
    static final String NAME = "sample";
    private static final String RESOURCE = "/sample/cluster.tar.zst";

    private SampleCluster() {}

    /** Unpacks a copy into an empty directory, and returns its data directory. */
    public static Path unpack(Path scratch) {
        Path data = scratch.resolve("data");
        try {
            unpack(scratch, data);
            return data;
        } catch (IOException e) {
            throw ColdvacException.io("unpack the sample into", scratch, e);
        }
    }

    static Attributes unpack(Path scratch, Path target) throws IOException {
        try (InputStream archive = requireNonNull(SampleCluster.class.getResourceAsStream(RESOURCE), RESOURCE)) {
            return Assembly.ofTrusted(RESOURCE, archive, scratch, target);
        }
    }
}
