package io.coldvac.engine.admission;

import static java.util.Objects.requireNonNull;

import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.error.Remedies;
import io.coldvac.engine.fence.Fence;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.PgVersion;
import io.coldvac.engine.io.FileStatus;
import io.coldvac.engine.io.SmallFiles;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ClusterLayout;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.engine.layout.LinkPolicy;
import io.coldvac.engine.layout.SliceManifest;
import io.coldvac.engine.wal.LaterWal;
import io.coldvac.engine.wal.ShutdownCheckpoint;
import io.coldvac.engine.xact.ReplicationSlot;
import io.coldvac.engine.xact.TransactionStatus;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a directory is a cleanly stopped primary with no transaction left open. Everything else in the
 * engine rests on that. It reads a few small files and no catalog, and writes nothing.
 */
public final class Admission {
    private static final List<String> REQUIRED_DIRECTORIES =
            List.of("pg_xact", "pg_multixact/offsets", "pg_multixact/members", "pg_twophase", "pg_replslot");

    private final Storage storage;
    private final ClusterLocation location;
    private final List<ColdvacException> blockers = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();
    private ClusterState state = ClusterState.NOT_A_CLUSTER;
    private @Nullable ControlFile control;

    private Admission(Storage storage, ClusterLocation location) {
        this.storage = storage;
        this.location = location;
    }

    /** Never throws for a bad directory: the reasons are in the result. */
    public static Assessment assess(Storage storage, ClusterLocation location) {
        Admission admission = new Admission(storage, location);
        admission.check(admission::examine);
        return new Assessment(admission.state, admission.control, admission.blockers, admission.warnings);
    }

    /** Throws the first blocker. The result has a control file. */
    public static Assessment admit(Storage storage, ClusterLocation location) {
        Assessment assessment = assess(storage, location);
        if (!assessment.usable()) {
            throw assessment.blockers().getFirst();
        }
        return assessment;
    }

    /** Admits the directory and opens it, for a caller that only reads. */
    public static Cluster open(Storage storage, ClusterLocation location) {
        return Cluster.open(
                storage, location, requireNonNull(admit(storage, location).control()));
    }

    private void check(Runnable check) {
        try {
            check.run();
        } catch (ColdvacException e) {
            blockers.add(e);
            if (control == null
                    && (e.code() == ErrorCode.UNSUPPORTED_VERSION || e.code() == ErrorCode.UNSUPPORTED_FORMAT)) {
                state = ClusterState.UNSUPPORTED;
            }
        } catch (InvalidPathException e) {
            blockers.add(new ColdvacException(
                    ErrorCode.IO_ERROR,
                    "The name " + e.getInput() + " cannot be spelt in this locale. Run coldvac with LC_ALL=C.UTF-8.",
                    e));
        }
    }

    private void refuse(Refusal refusal) {
        state = refusal.state();
        blockers.add(refusal.reason());
    }

    private void examine() {
        if (!SmallFiles.exists(storage, location.dataDirectory())) {
            refuse(NonClusters.notACluster(location.dataDirectory() + " does not exist. Check the path."));
            return;
        }
        LinkPolicy links = new LinkPolicy(storage, location);
        Path directory = links.dataDirectory();
        if (!SmallFiles.is(FileStatus.Type.DIRECTORY, storage, directory)) {
            refuse(NonClusters.file(storage, directory));
            return;
        }
        Path controlPath = links.follow(directory.resolve("global")).resolve("pg_control");
        if (!SmallFiles.exists(storage, controlPath)) {
            refuse(NonClusters.directory(storage, directory));
            return;
        }
        String major = readMajorVersion(directory);
        ControlFile found = ControlFile.parse(
                SmallFiles.bytes(storage, controlPath, ControlFile.FILE_BYTES).array());
        control = found;
        if (found.state() == ControlFile.STATE_FENCED || Fence.isUp(storage, directory)) {
            refuse(fenced(directory));
            return;
        }
        state = ClusterState.STOPPED;
        new ShutdownCheck(storage, directory, found).refusal().ifPresent(this::refuse);
        if (!major.equals(String.valueOf(found.version().major()))) {
            blockers.add(SmallFiles.damaged(
                    ErrorCode.CORRUPT_FILE,
                    "PG_VERSION",
                    "is missing or does not say " + found.version().major() + ", as the control file does"));
        }
        ClusterLayout layout = ClusterLayout.resolve(storage, location, found.version());
        if (state == ClusterState.STOPPED) {
            examineContents(layout, found);
        }
    }

    /** Read before the control file, because it names a version whose control file we could not even parse. */
    private String readMajorVersion(Path directory) {
        Path file = directory.resolve("PG_VERSION");
        String major = SmallFiles.exists(storage, file)
                ? SmallFiles.text(storage, file, 16).strip()
                : "";
        boolean plausible = major.matches("\\d{1,3}(\\.\\d)?");
        if (plausible
                && (major.contains(".")
                        || PgVersion.ofMajor(Integer.parseInt(major)).isEmpty())) {
            throw new ColdvacException(
                    ErrorCode.UNSUPPORTED_VERSION,
                    "This cluster is from PostgreSQL " + major + ", and coldvac supports versions " + PgVersion.range()
                            + ". Use that" + " server's own VACUUM.");
        }
        return major;
    }

    private Refusal fenced(Path directory) {
        return new Refusal(
                ClusterState.FENCED,
                ErrorCode.RECOVERY_NEEDED,
                "A coldvac job is at work on this directory, or was cut off. Wait for it to end, or else finish its"
                        + " writes and lift its fence:"
                        + Remedies.script(List.of("coldvac recover " + Remedies.quote(directory) + location.flags())));
    }

    private void examineContents(ClusterLayout layout, ControlFile found) {
        Optional<SliceManifest> slice = SliceManifest.read(storage, layout.dataDirectory());
        slice.ifPresent(manifest -> manifest.checkComplete(storage, layout.dataDirectory(), found));
        for (String name : REQUIRED_DIRECTORIES) {
            if (!SmallFiles.is(FileStatus.Type.DIRECTORY, storage, layout.inside(name))) {
                throw SmallFiles.damaged(
                        ErrorCode.MISSING_FILE, name, "is missing, and a missing directory is not an empty one");
            }
        }
        check(() -> PreparedTransactions.requireNone(storage, location, layout, found));
        check(() -> ReplicationSlot.readAll(storage, layout, found.version()));
        if (slice.isEmpty()) {
            check(() -> new TransactionStatus(storage, layout, found).requireNewestPage());
            check(() -> warnOfEmptyTablespaces(layout, found.version()));
            check(() -> examineCheckpoint(layout, found));
        }
    }

    /** An empty mount point or a wrong mapping shows here, before a job has fenced anything. */
    private void warnOfEmptyTablespaces(ClusterLayout layout, PgVersion version) {
        layout.tablespaces().forEach((oid, place) -> {
            if (!SmallFiles.exists(storage, place.resolve(version.tablespaceDirectory()))) {
                warnings.add("Tablespace " + Integer.toUnsignedString(oid) + " has no " + version.tablespaceDirectory()
                        + " in " + place + ", so its tables cannot be read. Mount or copy it, or map it to its place.");
            }
        });
    }

    private void examineCheckpoint(ClusterLayout layout, ControlFile found) {
        if (!SmallFiles.exists(storage, layout.walDirectory())) {
            warnings.add("The directory has no pg_wal, so its clean shutdown rests on the control file's word alone.");
            return;
        }
        ShutdownCheckpoint checkpoint = ShutdownCheckpoint.read(storage, layout.walDirectory(), found);
        String segment = "pg_wal/" + checkpoint.segment();
        if (checkpoint.isIntact()) {
            LaterWal.refuse(storage, layout.walDirectory(), found);
        }
        switch (checkpoint.status()) {
            case VALID -> {}
            case RESET ->
                warnings.add(
                        "The WAL was reset, and the server has not run since. If the cluster had crashed before"
                                + " that, a vacuum can erase committed rows. It runs only with the option ignoreInconsistency.");
            case ABSENT ->
                throw SmallFiles.damaged(
                        ErrorCode.MISSING_FILE, segment, "is missing, and the server cannot start without it");
            case INVALID ->
                throw SmallFiles.damaged(
                        ErrorCode.CORRUPT_FILE, segment, "lacks the shutdown checkpoint that the control file names");
        }
    }
}
