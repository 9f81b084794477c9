package io.coldvac.engine.admission;

import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.catalog.Selection;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.wal.ShutdownCheckpoint;
import io.coldvac.engine.work.WorkControl;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Refuses a cluster whose files may not be of the moment that its control file describes. Committed rows can look
 * aborted there, and a vacuum would remove them. A job on any other table is no better: its WAL and its transaction id
 * move the cluster's present past the evidence. So this comes before the first write, and the refusal needs no record:
 * the next job finds the same.
 */
public final class Consistency {
    private static final String OVERRIDE = "--ignore-inconsistency (in the API, the option ignoreInconsistency)";
    private static final int MOST_FILES_NAMED = 10;

    /** A segment's first record follows the long page header. */
    private static final int FIRST_RECORD = 40;

    private static final int WAL_LEVEL_MINIMAL = 0;

    private Consistency() {}

    /** Throws {@code FUTURE_PAGE} for one in any relation. {@code selection} is what the job is going to work on. */
    public static void requireNoFuturePage(Storage storage, Cluster cluster, Selection selection, WorkControl work) {
        List<FuturePage> found = new FutureSurvey(storage, cluster, work).beforeWriting(selection);
        if (!found.isEmpty()) {
            throw refusal(found);
        }
    }

    /** Throws {@code WAL_RESET} if no server or job has written a checkpoint since pg_resetwal made one up. */
    public static void requireNoReset(Storage storage, Cluster cluster) {
        if (wasReset(storage, cluster)) {
            throw new ColdvacException(
                    ErrorCode.WAL_RESET,
                    "The WAL was reset with pg_resetwal, and the server has not run since. If the cluster had crashed"
                            + " before that, committed rows can look aborted, and a vacuum would erase them. Nothing"
                            + " was changed. To save them, restore a backup with its WAL. Without one, copy the"
                            + " directory before any server starts on it; on a copy, with autovacuum off, pg_surgery's"
                            + " heap_force_freeze makes such rows visible again. If the cluster had been shut down"
                            + " cleanly, start and stop the server once. To go on as it is, give " + OVERRIDE + ".");
        }
    }

    private static boolean wasReset(Storage storage, Cluster cluster) {
        ControlFile control = cluster.control();
        return switch (ShutdownCheckpoint.read(storage, cluster.layout().walDirectory(), control)
                .status()) {
            case RESET -> true;
            case VALID, INVALID -> false;
            // A slice has no WAL. pg_resetwal also shows in the control file: it starts a segment and lowers the WAL
            // level, while a server starts one for its last checkpoint only if it archives.
            case ABSENT ->
                control.checkpointLsn() % control.walSegmentBytes() == FIRST_RECORD
                        && control.walLevel() == WAL_LEVEL_MINIMAL;
        };
    }

    private static ColdvacException refusal(List<FuturePage> found) {
        FuturePage first = found.getFirst();
        String others = found.size() == 1
                ? ""
                : " The same goes for "
                        + found.stream()
                                .skip(1)
                                .limit(MOST_FILES_NAMED)
                                .map(FuturePage::file)
                                .collect(Collectors.joining(", "))
                        + (found.size() - 1 > MOST_FILES_NAMED ? " and more, " + found.size() + " files in all." : ".");
        return first.error(others + " Nothing was changed, since a job on any table would hide this, and a later one"
                + " erase those rows. To go on and risk them, give " + OVERRIDE + ".");
    }
}
