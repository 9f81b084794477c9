package io.coldvac.service.image;

import io.coldvac.engine.admission.Admission;
import io.coldvac.engine.admission.Assessment;
import io.coldvac.engine.admission.ClusterState;
import io.coldvac.engine.archive.Dumps;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.engine.server.WalReplay;
import io.coldvac.service.image.store.AttachRoots;
import io.coldvac.service.image.store.Image;
import io.coldvac.service.image.store.ImageStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Admission's verdict, with what only the service knows: the attach roots, and that it can recover a stored image. */
@Component
public final class ImageAdmission {
    private final Storage storage;
    private final ImageStore store;
    private final AttachRoots roots;
    private final ServiceAddress address;

    ImageAdmission(Storage storage, ImageStore store, AttachRoots roots, ServiceAddress address) {
        this.address = address;
        this.storage = storage;
        this.store = store;
        this.roots = roots;
    }

    public Assessment assess(Image image) {
        if (image.kind() == Image.Kind.ATTACHED) {
            try {
                roots.recheck(image.location());
            } catch (ColdvacException refusal) {
                return new Assessment(ClusterState.NOT_A_CLUSTER, null, List.of(refusal), List.of());
            }
        }
        Assessment found = Admission.assess(storage, image.location());
        if (notesBeside(image).isPresent()) {
            ColdvacException unfinished = new ColdvacException(
                    ErrorCode.RECOVERY_NEEDED,
                    "PostgreSQL was interrupted while it recovered this image. " + howToRecover(image));
            return new Assessment(ClusterState.CRASHED, found.control(), List.of(unfinished), List.of());
        }
        if (!WalReplay.isNeeded(found.state())) {
            return found;
        }
        List<ColdvacException> blockers = new ArrayList<>(found.blockers());
        blockers.set(0, withServiceAdvice(image, blockers.getFirst()));
        return new Assessment(found.state(), found.control(), blockers, found.warnings());
    }

    /**
     * Refuses a new image that nothing could ever make usable.
     *
     * @param shownAs what the caller knows the directory as
     */
    public void checkAcceptable(ClusterLocation location, String shownAs) {
        Assessment found = Admission.assess(storage, location);
        if (found.state() == ClusterState.NOT_A_CLUSTER && found.control() == null) {
            // Admission knows a plain dump, but not one that is compressed or in tar format.
            Optional<ColdvacException> known = Dumps.recognise(location.dataDirectory());
            if (known.isPresent()) {
                throw known.get();
            }
        }
        boolean hopeless = found.state() == ClusterState.NOT_A_CLUSTER || found.state() == ClusterState.UNSUPPORTED;
        for (ColdvacException blocker : found.blockers()) {
            if (hopeless
                    || blocker.code() == ErrorCode.SLICE_INCOMPLETE
                    || blocker.code() == ErrorCode.INVALID_REQUEST) {
                throw new ColdvacException(blocker.code(), reworded(blocker, location, shownAs), blocker);
            }
        }
    }

    /** Release 0.1.0 kept the notes of a recovery beside an upload's data directory, and one may have been cut off. */
    Optional<Path> notesBeside(Image image) {
        return image.kind() == Image.Kind.ATTACHED
                ? Optional.empty()
                : Optional.of(store.directoryOf(image).resolve("recovery")).filter(Files::isDirectory);
    }

    /** The caller may have no shell on this machine, so the service's route takes the place of coldvac's command. */
    private ColdvacException withServiceAdvice(Image image, ColdvacException blocker) {
        boolean attached = image.kind() == Image.Kind.ATTACHED;
        String message = attached ? blocker.getMessage() : reworded(blocker, image.location(), "DATA_DIR");
        int command = message.indexOf(":\n  coldvac ");
        if (command >= 0) {
            String missing = attached
                    ? ""
                    : missingParts(image).map(parts -> parts + "\n").orElse("");
            message = message.substring(0, command) + ". " + missing + howToRecover(image);
        }
        return new ColdvacException(blocker.code(), message, blocker);
    }

    Optional<String> missingParts(Image image) {
        return BackupParts.whatIsMissing(image, address.of(image.name()));
    }

    private String howToRecover(Image image) {
        return "Add \"recover\": true to a job, or run:\n  curl -X POST " + address.of(image.name()) + "/recover";
    }

    private static String reworded(ColdvacException blocker, ClusterLocation location, String shownAs) {
        return blocker.getMessage().replace(location.dataDirectory().toString(), shownAs);
    }
}
