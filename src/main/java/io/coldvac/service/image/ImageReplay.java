package io.coldvac.service.image;

import io.coldvac.engine.admission.Assessment;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.fence.DirectoryLock;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ServerTraces;
import io.coldvac.engine.server.PostgresPrograms;
import io.coldvac.engine.server.RunOptions;
import io.coldvac.engine.server.WalReplay;
import io.coldvac.engine.vacuum.request.VacuumOptions;
import io.coldvac.engine.work.WorkControl;
import io.coldvac.service.image.store.Image;
import io.coldvac.service.image.store.ImageProperties;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.stereotype.Component;

/** Has PostgreSQL recover or analyze an image, trusting an attached directory as the operator's and an upload as a stranger's. */
@Component
public final class ImageReplay {
    private static final String FLAG = "--coldvac.recovery.binaries=";

    private final Storage storage;
    private final ImageAdmission admission;
    private final ImageProperties.Recovery settings;
    private final boolean analyzesUploads;
    private final ApplicationEventPublisher events;

    ImageReplay(Storage storage, ImageAdmission admission, ImageProperties settings, ApplicationEventPublisher events) {
        this.storage = storage;
        this.admission = admission;
        this.settings = settings.recovery();
        this.analyzesUploads = settings.analyzesUploads();
        this.events = events;
    }

    /** Does nothing to an image that needs no recovery. Cancelling stops PostgreSQL, and a later call goes on. */
    public void recover(Image image, WorkControl work) {
        Assessment found = admission.assess(image);
        if (!WalReplay.isNeeded(found.state())) {
            return;
        }
        if (image.kind() != Image.Kind.ATTACHED) {
            Optional<String> missing = admission.missingParts(image);
            if (missing.isPresent()) {
                throw new ColdvacException(ErrorCode.BASE_BACKUP, missing.get());
            }
            admission.notesBeside(image).ifPresent(notes -> moveInside(notes, image));
        }
        new WalReplay(storage, image.location(), runOptions(image)).run(work);
        events.publishEvent(new ImageArrived(image));
    }

    /** How PostgreSQL is run for a job with these options; null if it is not. Refuses an upload that may not be analyzed. */
    public @Nullable RunOptions forAnalyze(Image image, VacuumOptions options) {
        if (!options.analyze()) {
            return null;
        }
        if (image.kind() != Image.Kind.ATTACHED && !analyzesUploads) {
            throw new ColdvacException(
                    ErrorCode.FORBIDDEN,
                    "analyze runs an image's own functions on this machine, so it is not allowed for uploads. Leave it"
                            + " out, or have the operator set coldvac.upload.allow-analyze=true.");
        }
        return runOptions(image);
    }

    /** Whether an earlier analyze was cut off on the image. The next one recovers it unasked. */
    public boolean wasAnalyzing(Image image) {
        return ServerTraces.has(storage, image.location().dataDirectory(), ServerTraces.SQL);
    }

    private RunOptions runOptions(Image image) {
        boolean attached = image.kind() == Image.Kind.ATTACHED;
        // PostgreSQL trusts the WAL that it replays, so for uploads the operator has to name the programs.
        PostgresPrograms programs = attached && settings.binDirectories().isEmpty()
                ? PostgresPrograms.onPath(System.getenv().getOrDefault("PATH", ""), FLAG)
                : PostgresPrograms.in(settings.binDirectories(), FLAG);
        return new RunOptions(programs, settings.user(), settings.timeout(), attached ? restoreEnvironment() : null);
    }

    /** Backup tools take their credentials from the environment. The service's own are none of their business. */
    private static Map<String, String> restoreEnvironment() {
        Map<String, String> environment = new HashMap<>(System.getenv());
        environment
                .keySet()
                .removeIf(name -> name.matches("(?i)(coldvac|spring|server|management)[_.].*|.*JAVA_.*OPTIONS"));
        return environment;
    }

    private void moveInside(Path notes, Image image) {
        Path data = image.location().dataDirectory();
        try (DirectoryLock _ = DirectoryLock.exclusive(storage, data)) {
            // A service that is root has lent the files. The note counts only if it is root's.
            Files.write(notes.resolve(ServerTraces.LENT), new byte[0]);
            Files.move(notes, data.resolve(ServerTraces.DIRECTORY), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw ColdvacException.io("recover image", image.name(), e);
        }
    }
}
