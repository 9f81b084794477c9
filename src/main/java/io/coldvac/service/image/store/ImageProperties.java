package io.coldvac.service.image.store;

import io.coldvac.engine.archive.UploadLimits;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;
import org.springframework.util.unit.DataSize;

/** The settings under {@code coldvac} that concern images. */
@ConfigurationProperties("coldvac")
public final class ImageProperties {
    private final Path home;
    private final List<Path> attachRoots;
    private final boolean sample;
    private final Upload upload;
    private final Recovery recovery;

    /** Paths are bound as text, since Spring would look a relative {@code Path} up on the class path. */
    ImageProperties(
            @DefaultValue("coldvac-home") String home,
            @DefaultValue List<String> attachRoots,
            @DefaultValue("true") boolean sample,
            @DefaultValue Upload upload,
            @DefaultValue Recovery recovery) {
        if (home.isBlank()) {
            throw new IllegalArgumentException("coldvac.home must name a directory");
        }
        this.home = absolute(home);
        this.attachRoots = absolute(attachRoots);
        this.sample = sample;
        this.upload = upload;
        this.recovery = recovery;
    }

    /** See {@link UploadLimits}. */
    record Upload(
            @DefaultValue("1TB") DataSize maxSize,
            @DefaultValue("4TB") DataSize maxUnpackedSize,
            @DefaultValue("1000000") long maxEntries,
            @DefaultValue("200") int maxExpansion,
            @DefaultValue("false") boolean allowAnalyze) {
        Upload {
            if (maxSize.toBytes() < 1 || maxUnpackedSize.toBytes() < 1 || maxEntries < 1 || maxExpansion < 1) {
                throw new IllegalArgumentException("every limit under coldvac.upload must be at least 1");
            }
        }
    }

    /**
     * How PostgreSQL is run to replay an image's WAL.
     *
     * @param binaries PostgreSQL's bin directories, one for each major version
     * @param user who runs PostgreSQL on files that belong to root, as whom PostgreSQL refuses to run
     */
    public record Recovery(
            @DefaultValue List<String> binaries,
            @DefaultValue("nobody") String user,

            @DefaultValue("6h") @DurationUnit(ChronoUnit.SECONDS)
            Duration timeout) {
        public List<Path> binDirectories() {
            return absolute(binaries);
        }
    }

    /** Where stored images and the embedded job store are kept. */
    public Path home() {
        return home;
    }

    List<Path> attachRoots() {
        return attachRoots;
    }

    public boolean offersSample() {
        return sample;
    }

    public UploadLimits uploadLimits() {
        return new UploadLimits(
                upload.maxSize().toBytes(),
                upload.maxUnpackedSize().toBytes(),
                upload.maxEntries(),
                upload.maxExpansion());
    }

    public boolean analyzesUploads() {
        return upload.allowAnalyze();
    }

    public Recovery recovery() {
        return recovery;
    }

    private static List<Path> absolute(List<String> paths) {
        return paths.stream()
                .filter(path -> !path.isBlank())
                .map(ImageProperties::absolute)
                .toList();
    }

    /** A shell leaves the tilde of {@code --option=~/dir} alone. */
    private static Path absolute(String path) {
        String expanded = path.startsWith("~/") ? System.getProperty("user.home") + path.substring(1) : path;
        return Path.of(expanded).toAbsolutePath().normalize();
    }
}
