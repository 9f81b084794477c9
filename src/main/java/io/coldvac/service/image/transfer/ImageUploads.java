package io.coldvac.service.image.transfer;

import static java.util.Objects.requireNonNull;

import io.coldvac.engine.archive.Assembly;
import io.coldvac.engine.archive.Attributes;
import io.coldvac.engine.archive.BackupFiles;
import io.coldvac.engine.archive.TreeSync;
import io.coldvac.engine.archive.Unpacker;
import io.coldvac.engine.archive.UploadBudget;
import io.coldvac.engine.archive.UploadLimits;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.fence.DirectoryLock;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.service.image.BackupParts;
import io.coldvac.service.image.ImageAdmission;
import io.coldvac.service.image.ImageArrived;
import io.coldvac.service.image.ImageRegistry;
import io.coldvac.service.image.store.Image;
import io.coldvac.service.image.store.ImageProperties;
import io.coldvac.service.image.store.ImageRecord;
import io.coldvac.service.image.store.ImageStore;
import io.coldvac.service.image.store.Staging;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.function.BiConsumer;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.stereotype.Component;

/** Makes stored images of archives. Until an upload is whole and judged it lies in staging, and goes if it fails. */
@Component
public final class ImageUploads {
    private final Storage storage;
    private final ImageStore store;
    private final ImageRegistry registry;
    private final ImageAdmission admission;
    private final UploadLimits limits;
    private final ApplicationEventPublisher events;

    ImageUploads(
            Storage storage,
            ImageStore store,
            ImageRegistry registry,
            ImageAdmission admission,
            ImageProperties settings,
            ApplicationEventPublisher events) {
        this.storage = storage;
        this.store = store;
        this.registry = registry;
        this.admission = admission;
        this.limits = settings.uploadLimits();
        this.events = events;
    }

    /** What stands in the way is refused before the body is read, and again once it has arrived. */
    public Image store(String name, UploadBody body, boolean replace) {
        return staged(name, area -> {
            if (replace && store.exists(name)) {
                registry.checkReplaceable(name);
                store.checkCanSwap();
            } else {
                store.checkFree(name);
            }
            UploadBudget budget = new UploadBudget(limits, body.announcedBytes(), area.path());
            Unpacker unpacker = new Unpacker(area.path(), budget);
            receive(body, budget, (fileName, archive) -> {
                if (!fileName.equals(BackupFiles.MANIFEST)) {
                    unpacker.unpack(fileName, archive);
                }
            });
            Path data = ImageStore.draftData(area);
            Attributes attributes = Assembly.assemble(unpacker, data);
            admission.checkAcceptable(ClusterLocation.of(data.toRealPath()), "the uploaded directory");
            ImageRecord record = ImageRecord.stored(attributes);
            return replace && store.exists(name)
                    ? registry.replace(name, area, record)
                    : store.publish(name, area, record);
        });
    }

    /** Adds pg_wal.tar or a tablespace's archive to a base backup whose base.tar came before. */
    public void addPart(Image image, String fileName, UploadBody body) {
        staged(image.name(), area -> {
            Path data = image.location().dataDirectory();
            BackupParts.placeOf(image, fileName);
            UploadBudget budget = new UploadBudget(limits, body.announcedBytes(), area.path());
            Unpacker unpacker = new Unpacker(area.path(), budget);
            receive(body, budget, (_, archive) -> unpacker.unpack(fileName, archive));
            Path content = unpacker.soleContent();
            area.sync(content);
            // Only now, so that several parts can arrive side by side.
            try (TreeSync installed = new TreeSync(storage, data)) {
                try (DirectoryLock _ = DirectoryLock.exclusive(storage, data)) {
                    BackupParts.install(image, content, BackupParts.placeOf(image, fileName));
                }
                installed.sync(data);
            }
            return image;
        });
    }

    private interface StagedWork {
        Image run(Staging.Area area) throws IOException;
    }

    private Image staged(String name, StagedWork work) {
        Image image;
        try (Staging.Area area = store.staging().open()) {
            store.staging().sweep();
            image = work.run(area);
        } catch (IOException e) {
            throw ColdvacException.io("store image", name, e);
        } catch (UncheckedIOException e) {
            throw ColdvacException.io("store image", name, requireNonNull(e.getCause()));
        }
        events.publishEvent(new ImageArrived(image));
        return image;
    }

    private static void receive(UploadBody body, UploadBudget budget, BiConsumer<String, InputStream> archives) {
        try {
            body.forEachArchive(budget::meter, archives);
        } catch (IOException e) {
            throw Unpacker.broken("The upload", e);
        }
    }
}
