package io.coldvac.engine.admission;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import org.jspecify.annotations.Nullable;

/**
 * A page that holds an LSN, a transaction id or a multixact id which the cluster has not reached yet.
 *
 * @param database null for a shared relation; with {@code relation}, also null where the catalogs do not tell
 * @param file relative to the data directory
 * @param byLsn whether the evidence is the page's LSN, and not an id in a row
 * @param what a clause without a full stop
 */
public record FuturePage(
        @Nullable String database, @Nullable String relation, String file, long block, boolean byLsn, String what) {
    public ColdvacException error() {
        return error("");
    }

    ColdvacException error(String more) {
        String message = (relation == null ? "File " : relation + ", file ") + file + ", block " + block + ": " + what
                + ". The file is from a later moment than the rest of the cluster, or the WAL was cut short or reset."
                + " Keep a copy of the directory, do not start the server on it, and restore all files from one backup."
                + more;
        return new ColdvacException(ErrorCode.FUTURE_PAGE, message, null, relation, file, block);
    }
}
