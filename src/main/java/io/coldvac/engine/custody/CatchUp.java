package io.coldvac.engine.custody;

import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.custody.ReplicationSigns.Reach;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.settings.Settings;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Whether a standby without a slot can still get a job's WAL. All of it lies before the job's checkpoint, so the
 * server's first one recycles what {@code wal_keep_size} does not hold.
 */
public final class CatchUp {
    private static final String KEEP_SIZE = "wal_keep_size";
    private static final Pattern SIZE = Pattern.compile("\\s*\\+?(\\d+\\.?\\d*|\\.\\d+)\\s*(B|kB|MB|GB|TB)?\\s*");
    private static final List<String> UNITS = List.of("B", "kB", "MB", "GB", "TB");

    /** A dry run's figure leaves out the records for a standby's readers, and the WAL's own headers. */
    private static final double MARGIN = 1.05;

    private final Storage storage;
    private final Cluster cluster;
    private final ControlFile control;

    public CatchUp(Storage storage, Cluster cluster) {
        this.storage = storage;
        this.cluster = cluster;
        this.control = cluster.control();
    }

    /**
     * The warning for a job that has yet to write, from a bound: measuring would double the time without a server. The
     * bound is often far too high, so a cluster that looks as initdb left it gets only the verdict.
     */
    Optional<String> forecast(long mostBytes) {
        return warning("The job may write up to about ", mostBytes)
                .filter(_ -> hasSigns() || ReplicationSigns.reach(storage, cluster) == Reach.ANYWHERE);
    }

    /** The warning for a job or a dry run whose WAL has been counted. */
    public Optional<String> verdict(long bytes) {
        return warning("The job writes ", bytes);
    }

    private Optional<String> warning(String opening, long bytes) {
        long kept = keptBytes();
        if (!outruns(bytes, kept)) {
            return Optional.empty();
        }
        // The server's own writes get the room that they had, and either end may lie anywhere in its segment.
        long needed = (long) (bytes * MARGIN) + kept + 2L * control.walSegmentBytes();
        String keeps = cluster.settings().isKnown(KEEP_SIZE) ? " keeps " + (kept >> 20) + " MB" : " could not be read";
        String line = KEEP_SIZE + " = " + megabytes(needed) + "MB";
        return Optional.of(opening + megabytes(bytes) + " MB of WAL, and " + KEEP_SIZE + keeps
                + ", so the server's first checkpoint can cut off a standby without a slot, or with one that"
                + " max_slot_wal_keep_size limits. If you have such a standby, keep more until it has caught up."
                + " Before you start the server, run: "
                + Settings.commandToAdd(cluster.layout().dataDirectory(), line));
    }

    private boolean outruns(long bytes, long kept) {
        int segmentBytes = control.walSegmentBytes();
        long segmentsLeftBehind = (control.checkpointLsn() % segmentBytes + bytes) / segmentBytes;
        if (control.walLevel() == 0 || control.maxWalSenders() == 0 || segmentsLeftBehind <= kept / segmentBytes) {
            return false;
        }
        // Any restart may cross into the next segment. That is worth a word only where something seems to follow.
        return hasSigns() || (bytes > segmentBytes && ReplicationSigns.reach(storage, cluster) != Reach.NOWHERE);
    }

    private boolean hasSigns() {
        return !ReplicationSigns.find(storage, cluster).isEmpty();
    }

    /** A value that is not understood counts as none, which errs towards the warning. */
    private long keptBytes() {
        Matcher size = SIZE.matcher(cluster.settings().text(KEEP_SIZE).orElse(""));
        if (!size.matches()) {
            return 0;
        }
        int unit = UNITS.indexOf(size.group(2) == null ? "MB" : size.group(2));
        return (long) Math.scalb(Double.parseDouble(Objects.requireNonNull(size.group(1))), 10 * unit);
    }

    private static long megabytes(long bytes) {
        return Math.ceilDiv(bytes, 1 << 20);
    }
}
