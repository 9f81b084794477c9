package io.coldvac.image;

import io.coldvac.cluster.Admission;
import io.coldvac.cluster.Assessment;
import io.coldvac.cluster.Cluster;
import io.coldvac.cluster.ClusterState;
import io.coldvac.cluster.Settings;
import io.coldvac.error.ColdvacException;
import io.coldvac.error.ErrorCode;
import io.coldvac.format.ControlFile;
import io.coldvac.storage.ImageLock;
import io.coldvac.storage.Storage;
import io.coldvac.storage.WorkControl;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.stereotype.Component;

/** Has PostgreSQL itself replay the WAL of a stored backup, snapshot or standby, and stop cleanly. */
@Component
public final class ImageRecovery {
    private final Storage storage;
    private final ImageStore store;
    private final ImageAdmission admission;
    private final ImageProperties.Recovery settings;
    private final ApplicationEventPublisher events;

    ImageRecovery(
            Storage storage,
            ImageStore store,
            ImageAdmission admission,
            ImageProperties settings,
            ApplicationEventPublisher events) {
        this.storage = storage;
        this.store = store;
        this.admission = admission;
        this.settings = settings.recovery();
        this.events = events;
    }

    /** Does nothing to an image that needs no recovery. Cancelling stops PostgreSQL, and a later call starts over. */
    public void recover(Image image, WorkControl work) {
        Assessment found = admission.assess(image);
        if (!ImageAdmission.isRecoverable(found.state())) {
            return;
        }
        if (image.kind() == Image.Kind.ATTACHED) {
            throw found.blockers()
                    .getFirst()
                    .prefixed(
                            "\"recover\" is for uploaded images: coldvac never starts PostgreSQL on an attached directory. ");
        }
        Path data = image.location().dataDirectory();
        try (ImageLock _ = ImageLock.exclusive(storage, data)) {
            // Somebody else may have done it while the lock was theirs.
            Assessment locked = admission.assess(image);
            if (ImageAdmission.isRecoverable(locked.state())) {
                replay(image, locked, work);
            }
        } catch (IOException e) {
            throw ColdvacException.io("recover image", image.name(), e);
        }
        events.publishEvent(new ImageArrived(image));
    }

    private void replay(Image image, Assessment found, WorkControl work) throws IOException {
        ControlFile control = found.control();
        if (control == null) {
            throw found.blockers().getFirst();
        }
        Optional<String> missing = admission.missingParts(image);
        if (missing.isPresent()) {
            throw new ColdvacException(ErrorCode.BASE_BACKUP, missing.get());
        }
        Path binaries = PostgresPrograms.find(settings.binDirectories(), control.version(), image.name());
        boolean archives = archives(image, control);
        Path data = image.location().dataDirectory();
        try (RecoverySite site = RecoverySite.open(store.directoryOf(image), data)) {
            PostgresPrograms programs = new PostgresPrograms(binaries, site, settings, work);
            WalReplay replay = new WalReplay(programs, site, control);
            replay.run(found.state() == ClusterState.STANDBY, archives);
            if (Admission.assess(storage, image.location()).state() != ClusterState.STOPPED) {
                throw replay.failure();
            }
        }
    }

    /** This setting alone is read, and only to keep the WAL that the cluster has not archived yet. */
    private boolean archives(Image image, ControlFile control) {
        try {
            Settings own = Cluster.open(storage, image.location(), control).settings();
            return own.text("archive_mode").filter("always"::equalsIgnoreCase).isPresent()
                    || own.bool("archive_mode", false);
        } catch (ColdvacException unreadable) {
            return true;
        }
    }
}
