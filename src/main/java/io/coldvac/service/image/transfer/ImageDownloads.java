package io.coldvac.service.image.transfer;

import io.coldvac.engine.admission.Assessment;
import io.coldvac.engine.admission.ClusterState;
import io.coldvac.engine.archive.BackupFiles;
import io.coldvac.engine.archive.Compression;
import io.coldvac.engine.archive.TarWriter;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.fence.DirectoryLock;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.PgVersion;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ClusterLayout;
import io.coldvac.engine.slice.SliceExport;
import io.coldvac.engine.slice.SliceRequest;
import io.coldvac.engine.work.WorkControl;
import io.coldvac.service.image.ImageAdmission;
import io.coldvac.service.image.store.Image;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Streams an image, or a slice of it, as a tar archive. No job writes to the image meanwhile. */
@Component
public final class ImageDownloads {
    /** Where the tablespaces go in an archive that still has to be recovered. */
    private static final String TABLESPACE_HOME = "tablespaces";

    private final Storage storage;
    private final ImageAdmission admission;

    ImageDownloads(Storage storage, ImageAdmission admission) {
        this.storage = storage;
        this.admission = admission;
    }

    /** Is opened only once nothing stands in the way, so that a refusal can still be sent in its place. */
    public interface Destination {
        OutputStream open() throws IOException;
    }

    /** The whole image, with its WAL and tablespaces inside it wherever they are here. */
    public void archive(Image image, Compression compression, Destination destination) throws IOException {
        controlOf(admission.assess(image), false);
        try (DirectoryLock _ = DirectoryLock.shared(storage, image.location().dataDirectory())) {
            Assessment found = admission.assess(image);
            ControlFile control = controlOf(found, true);
            ClusterLayout layout = ClusterLayout.resolve(storage, image.location(), control.version());
            try (TarWriter tar = new TarWriter(destination.open(), compression, image.attributes())) {
                boolean archiveRecovery =
                        found.state() == ClusterState.BASE_BACKUP || found.state() == ClusterState.STANDBY;
                addCluster(tar, layout, control.version(), archiveRecovery);
                SliceExport.requireUnchanged(storage, layout, control);
                tar.finish();
            }
        }
    }

    /** Throws what {@link #archive} would be refused with at this moment. */
    public void checkArchive(Image image) {
        controlOf(admission.assess(image), false);
        try (DirectoryLock _ = DirectoryLock.shared(storage, image.location().dataDirectory())) {
            controlOf(admission.assess(image), true);
        }
    }

    public void slice(
            Image image,
            @Nullable String database,
            List<String> tables,
            Compression compression,
            Destination destination)
            throws IOException {
        Assessment found = admission.assess(image);
        if (!found.usable() && found.state() != ClusterState.FENCED) {
            throw found.blockers().getFirst();
        }
        SliceRequest request = new SliceRequest(image.location(), database, tables);
        new SliceExport(storage)
                .toArchive(
                        request,
                        () -> new TarWriter(destination.open(), compression, image.attributes()),
                        new WorkControl());
    }

    /** An image need not be usable to be downloaded, but nobody may be changing it. */
    private ControlFile controlOf(Assessment found, boolean locked) {
        ControlFile control = found.control();
        boolean unfinished = found.blockers().stream().anyMatch(blocker -> blocker.code() == ErrorCode.RECOVERY_NEEDED);
        if (control == null || found.state() == ClusterState.RUNNING || (locked && unfinished)) {
            throw found.blockers().getFirst();
        }
        return control;
    }

    /**
     * @param archiveRecovery PostgreSQL ends such a recovery in a panic if it finds a directory in pg_tblspc, so there
     *     the tablespaces are relative links
     */
    private static void addCluster(TarWriter tar, ClusterLayout layout, PgVersion version, boolean archiveRecovery)
            throws IOException {
        Map<String, Path> places = new TreeMap<>();
        layout.tablespaces().forEach((oid, place) -> places.put(Integer.toUnsignedString(oid), place));
        Set<String> elsewhere = new HashSet<>(Set.of(BackupFiles.WAL));
        places.keySet().forEach(oid -> elsewhere.add(BackupFiles.TABLESPACES + "/" + oid));
        tar.addTree("", layout.dataDirectory(), elsewhere);
        if (Files.isDirectory(layout.walDirectory())) {
            tar.addTree(BackupFiles.WAL, layout.walDirectory(), Set.of());
        }
        if (archiveRecovery && !places.isEmpty()) {
            tar.addDirectory(TABLESPACE_HOME, layout.dataDirectory());
        }
        for (Map.Entry<String, Path> tablespace : places.entrySet()) {
            String name = BackupFiles.TABLESPACES + "/" + tablespace.getKey();
            if (archiveRecovery) {
                String link = name;
                name = TABLESPACE_HOME + "/" + tablespace.getKey();
                tar.addLink(link, "../" + name, tablespace.getValue());
            }
            tar.addDirectory(name, tablespace.getValue());
            // Clusters of other versions may share the location.
            String own = version.tablespaceDirectory();
            tar.addTree(
                    name + "/" + own,
                    layout.inside(tablespace.getValue().resolve(own).toString()),
                    Set.of());
        }
    }
}
