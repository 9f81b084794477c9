package io.coldvac.engine.admission;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.io.SmallFiles;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ClusterLayout;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.engine.settings.SingleUserAdvice;

/**
 * Refuses a cluster with prepared transactions. Holding back the horizon would not do: a prepared CREATE INDEX holds
 * TIDs, and is not in pg_index yet.
 */
final class PreparedTransactions {
    private PreparedTransactions() {}

    static void requireNone(Storage storage, ClusterLocation location, ClusterLayout layout, ControlFile control) {
        long count = SmallFiles.list(storage, layout.inside("pg_twophase")).stream()
                .filter(name -> !name.startsWith("."))
                .count();
        if (count > 0) {
            throw new ColdvacException(
                    ErrorCode.PREPARED_TRANSACTIONS,
                    "The cluster has " + count + " prepared " + (count == 1 ? "transaction" : "transactions")
                            + " in pg_twophase, whose rows are neither live nor dead yet. "
                            + new SingleUserAdvice(storage, location, layout, control)
                                    .text(
                                            "lists them",
                                            " It also ends each of them, with COMMIT PREPARED 'gid' or ROLLBACK PREPARED 'gid' in place of the"
                                                    + " SELECT, and that transaction's database in place of template1.",
                                            "echo \"SELECT gid, database FROM pg_prepared_xacts\""));
        }
    }
}
