package io.coldvac.service.image;

import static java.util.Objects.requireNonNull;

import io.coldvac.engine.archive.Assembly;
import io.coldvac.engine.archive.Attributes;
import io.coldvac.engine.error.ColdvacException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;

/** The small clusters that the jar carries. */
public enum BundledCluster {
    /** So that coldvac can be tried with no PostgreSQL at hand. */
    SAMPLE("/sample/shop.tar.zst"),
    /** Some pages of every common kind, for the compiler to learn from. */
    WARM_UP("/sample/warm-up.tar.zst");

    private final String resource;

    BundledCluster(String resource) {
        this.resource = resource;
    }

    /** Unpacks a copy into an empty directory, and returns its data directory. */
    public Path unpack(Path scratch) {
        Path data = scratch.resolve("data");
        try {
            unpack(scratch, data);
            return data;
        } catch (IOException e) {
            throw ColdvacException.io("unpack " + resource + " into", scratch, e);
        }
    }

    Attributes unpack(Path scratch, Path target) throws IOException {
        try (InputStream archive = requireNonNull(BundledCluster.class.getResourceAsStream(resource), resource)) {
            return Assembly.ofTrusted(resource, archive, scratch, target);
        }
    }
}
