package io.coldvac.service.image;

import io.coldvac.engine.admission.Assessment;
import io.coldvac.engine.admission.ClusterState;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.error.Suggestions;
import io.coldvac.engine.fence.DirectoryLock;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.service.image.store.AttachRoots;
import io.coldvac.service.image.store.Image;
import io.coldvac.service.image.store.ImageRecord;
import io.coldvac.service.image.store.ImageStore;
import io.coldvac.service.image.store.Staging;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.stereotype.Component;

/** Finds, attaches, replaces and deletes images. */
@Component
public final class ImageRegistry {
    private static final Logger LOG = LoggerFactory.getLogger(ImageRegistry.class);

    private final Storage storage;
    private final ImageStore store;
    private final AttachRoots roots;
    private final ImageAdmission admission;
    private final SampleOffer sample;
    private final ObjectProvider<ImageUsage> usages;
    private final ApplicationEventPublisher events;

    ImageRegistry(
            Storage storage,
            ImageStore store,
            AttachRoots roots,
            ImageAdmission admission,
            SampleOffer sample,
            ObjectProvider<ImageUsage> usages,
            ApplicationEventPublisher events) {
        this.storage = storage;
        this.store = store;
        this.roots = roots;
        this.admission = admission;
        this.sample = sample;
        this.usages = usages;
        this.events = events;
    }

    /** By name. An image whose record cannot be read is left out; {@link #get} says what is wrong with it. */
    public List<Image> list() {
        sample.offer();
        List<Image> images = new ArrayList<>();
        for (String name : store.names()) {
            try {
                store.find(name).ifPresent(images::add);
            } catch (ColdvacException e) {
                LOG.warn("Image {} is not listed: {}", name, e.getMessage());
            }
        }
        return images;
    }

    public Image get(String name) {
        sample.offerIfNamed(name);
        return store.find(name).orElseThrow(() -> notFound(name));
    }

    /** Throws the first reason why no job can run on the image. A fence is none: the job recovers it, or waits. */
    public void checkUsable(Image image) {
        Assessment assessment = admission.assess(image);
        if (!assessment.usable() && assessment.state() != ClusterState.FENCED) {
            throw assessment.blockers().getFirst();
        }
    }

    /**
     * Registers a data directory where it lies. It need not be usable yet: its server may still be running.
     *
     * @param links where the files behind pg_wal and tablespace links really are; see {@link ClusterLocation#links}
     */
    public Image attach(String name, String path, Map<String, String> links) {
        store.checkFree(name);
        Path data = admit(path);
        Map<String, Path> places = new TreeMap<>();
        links.forEach((link, place) -> places.put(link, admit(place)));
        ClusterLocation location = store.attached(data, places);
        admission.checkAcceptable(location, data.toString());
        Image image;
        try (Staging.Area area = store.staging().open()) {
            image = store.publish(name, area, ImageRecord.attached(location));
        } catch (IOException e) {
            throw ColdvacException.io("register image", name, e);
        }
        events.publishEvent(new ImageArrived(image));
        return image;
    }

    /** Deletes a stored image's files, and only forgets an attached one. */
    public void delete(String name) {
        sample.offerIfNamed(name);
        if (!store.exists(name)) {
            throw notFound(name);
        }
        checkUnneeded(name, "delete");
        Optional<Image> image = readIfSound(name);
        try (Staging.Area area = store.staging().open();
                DirectoryLock _ = image.map(this::lockIfStored).orElse(null)) {
            store.withdraw(name, area);
        } catch (NoSuchFileException e) {
            throw notFound(name);
        } catch (IOException e) {
            throw ColdvacException.io("delete image", name, e);
        }
        image.map(ImageRemoved::new).ifPresent(events::publishEvent);
    }

    /** Returns the image, unless an upload cannot take its place at the moment. */
    public Image checkReplaceable(String name) {
        Image image = get(name);
        if (image.kind() == Image.Kind.ATTACHED) {
            throw new ColdvacException(
                    ErrorCode.IMAGE_EXISTS,
                    "Image " + ImageStore.quote(name) + " is an attached directory, which an upload does not replace. "
                            + "Choose another name, or delete that image first, which leaves its files alone.");
        }
        checkUnneeded(name, "replace");
        return image;
    }

    /** Puts the draft in this area in the place of a stored image. At every moment the name has one of the two, whole. */
    public Image replace(String name, Staging.Area area, ImageRecord record) throws IOException {
        Path draft = store.seal(area, record.replacing(get(name)));
        // The draft's lock moves with its files, and holds back a job that is submitted meanwhile.
        try (DirectoryLock _ = lockIfStored(checkReplaceable(name));
                DirectoryLock _ = DirectoryLock.exclusive(storage, ImageStore.draftData(area))) {
            store.swap(name, draft);
            return get(name);
        }
    }

    private void checkUnneeded(String name, String verb) {
        if (usages.stream().anyMatch(usage -> usage.isNeeded(name))) {
            throw new ColdvacException(
                    ErrorCode.IMAGE_IN_USE,
                    "A queued or running job needs image " + ImageStore.quote(name)
                            + ". Wait for it to end or cancel it, then " + verb + " the image.");
        }
    }

    /** An image with a damaged record can still be deleted, but not one that a newer release wrote. */
    private Optional<Image> readIfSound(String name) {
        try {
            return store.find(name);
        } catch (ColdvacException e) {
            if (e.code().kind() != ErrorCode.Kind.DAMAGED) {
                throw e;
            }
            return Optional.empty();
        }
    }

    /** Keeps the files from vanishing under a download or a recovery. */
    private @Nullable DirectoryLock lockIfStored(Image image) {
        Path data = image.location().dataDirectory();
        boolean lockable = image.kind() == Image.Kind.STORED && Files.exists(data.resolve("PG_VERSION"));
        return lockable ? DirectoryLock.exclusive(storage, data) : null;
    }

    private Path admit(String typed) {
        Path path = roots.admit(typed);
        if (store.contains(path)) {
            throw new ColdvacException(
                    ErrorCode.PATH_NOT_ALLOWED, typed + " belongs to a stored image. Use that image by its own name.");
        }
        return path;
    }

    private ColdvacException notFound(String name) {
        return new ColdvacException(
                ErrorCode.IMAGE_NOT_FOUND,
                "There is no image " + ImageStore.quote(name) + "." + Suggestions.didYouMean(name, store.names())
                        + " GET /api/v1/images lists them.");
    }
}
