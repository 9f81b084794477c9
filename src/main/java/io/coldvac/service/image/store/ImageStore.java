package io.coldvac.service.image.store;

import io.coldvac.engine.archive.Trees;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.io.Libc;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ClusterLocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.springframework.stereotype.Component;

/** The registry's files: {@code images/NAME/image.json}, and {@code images/NAME/data} for a stored image. */
@Component
public final class ImageStore {
    private static final String DATA = "data";
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,127}");
    private static final int SHOWN_CHARS = 140;

    private final Storage storage;
    private final AttachRoots roots;
    private final Staging staging;
    private final Path images;
    private final Supplier<List<ClusterLocation>> locations = this::readLocations;

    ImageStore(Storage storage, AttachRoots roots, Staging staging, ImageProperties settings) throws IOException {
        this.storage = storage;
        this.roots = roots;
        this.staging = staging;
        this.images = Trees.createPrivate(settings.home().resolve("images")).toRealPath();
    }

    public Staging staging() {
        return staging;
    }

    /** Whether a path, with its links resolved, lies among the stored images. */
    public boolean contains(Path path) {
        return path.startsWith(images);
    }

    public Path directoryOf(Image image) {
        return images.resolve(image.name());
    }

    public List<String> names() {
        try {
            return storage.list(images).stream().filter(this::exists).toList();
        } catch (IOException e) {
            throw ColdvacException.io("list", images, e);
        }
    }

    public boolean exists(String name) {
        return NAME.matcher(name).matches() && Files.isDirectory(images.resolve(name));
    }

    public Optional<Image> find(String name) {
        if (!exists(name)) {
            return Optional.empty();
        }
        Path file = images.resolve(name).resolve(ImageRecord.FILE);
        try {
            return Optional.of(toImage(name, ImageRecord.read(file)));
        } catch (IOException e) {
            if (!exists(name)) {
                return Optional.empty();
            }
            throw ColdvacException.io("read", file, e);
        }
    }

    /** Why nothing can have this name, if that is so. */
    public static Optional<ColdvacException> objectionTo(String name) {
        return NAME.matcher(name).matches()
                ? Optional.empty()
                : Optional.of(new ColdvacException(
                        ErrorCode.INVALID_NAME,
                        quote(name) + " cannot name an image. Use up to 128 ASCII letters, digits, dots, hyphens and "
                                + "underscores, and begin with a letter or a digit."));
    }

    /** Refuses a name that no new image can have. {@link #publish} has the last word. */
    public void checkFree(String name) {
        objectionTo(name).ifPresent(objection -> {
            throw objection;
        });
        if (exists(name)) {
            throw new ColdvacException(
                    ErrorCode.IMAGE_EXISTS,
                    "There is already an image " + quote(name)
                            + ". Choose another name, or delete that image first. An upload can take its place with ?replace=true.");
        }
    }

    /** Where in a staging area the files of a new stored image are to be put. */
    public static Path draftData(Staging.Area area) throws IOException {
        return draft(area).resolve(DATA);
    }

    /** Makes the draft in this area an image, durably. */
    public Image publish(String name, Staging.Area area, ImageRecord record) throws IOException {
        Path draft = seal(area, record);
        try {
            // rename(2) never replaces a directory that has something in it.
            Files.move(draft, images.resolve(name), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            checkFree(name);
            throw e;
        }
        Trees.sync(images);
        return toImage(name, record);
    }

    /** Completes the draft in this area, durably, and returns its directory. */
    public Path seal(Staging.Area area, ImageRecord record) throws IOException {
        Path draft = draft(area);
        record.write(draft.resolve(ImageRecord.FILE));
        if (record.path() == null) {
            area.sync(draft);
        } else {
            Trees.sync(draft);
        }
        return draft;
    }

    /** Swaps a sealed draft with an image in one step, durably. The former files go with the draft's area. */
    public void swap(String name, Path draft) throws IOException {
        Libc.exchange(draft, images.resolve(name));
        Trees.sync(images);
    }

    /** Refuses a volume on which {@link #swap} would fail. */
    public void checkCanSwap() throws IOException {
        try (Staging.Area area = staging.open()) {
            Path one = Trees.createPrivate(area.path().resolve("one"));
            Path other = Trees.createPrivate(area.path().resolve("other"));
            try {
                Libc.exchange(one, other);
            } catch (IOException e) {
                throw new ColdvacException(
                        ErrorCode.IMAGE_EXISTS,
                        "The volume under coldvac.home cannot swap two directories in one step (" + e.getMessage()
                                + "). Upload under another name, or delete the image first.",
                        e);
            }
        }
    }

    /** Takes an image out of the registry. Its files go with the area. */
    public void withdraw(String name, Staging.Area area) throws IOException {
        Files.move(images.resolve(name), area.path().resolve(name), StandardCopyOption.ATOMIC_MOVE);
        Trees.sync(images);
    }

    public static String quote(String name) {
        return '"' + (name.length() > SHOWN_CHARS ? name.substring(0, SHOWN_CHARS) + "..." : name) + '"';
    }

    private static Path draft(Staging.Area area) throws IOException {
        return Trees.createPrivate(area.path().resolve("draft"));
    }

    /** Where an attached directory is, among the others that are attached. */
    public ClusterLocation attached(Path dataDirectory, Map<String, Path> links) {
        return new ClusterLocation(
                dataDirectory, roots.resolved(), links, ClusterLocation.Confinement.ROOTS, locations);
    }

    private List<ClusterLocation> readLocations() {
        List<ClusterLocation> found = new ArrayList<>();
        for (String name : names()) {
            try {
                find(name).ifPresent(image -> found.add(image.location()));
            } catch (ColdvacException unreadable) {
                // No job runs on that image, and it says so itself when it is asked for.
            }
        }
        return found;
    }

    private Image toImage(String name, ImageRecord record) {
        String path = record.path();
        return new Image(
                name,
                record.id(),
                path == null ? Image.Kind.STORED : Image.Kind.ATTACHED,
                Instant.parse(record.createdAt()),
                path == null
                        ? ClusterLocation.of(images.resolve(name).resolve(DATA))
                        : attached(Path.of(path), record.linkedPlaces()),
                record.attributes());
    }
}
