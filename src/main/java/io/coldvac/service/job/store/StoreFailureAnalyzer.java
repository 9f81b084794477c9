package io.coldvac.service.job.store;

import java.sql.SQLException;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Says in two lines, in place of a stack trace, why the job store kept the service from starting. */
final class StoreFailureAnalyzer extends AbstractFailureAnalyzer<SQLException> {
    /** H2's DATABASE_ALREADY_OPEN_1. */
    private static final String FILE_LOCKED = "90020";

    @Override
    protected FailureAnalysis analyze(Throwable rootFailure, SQLException cause) {
        if (FILE_LOCKED.equals(cause.getSQLState())) {
            return new FailureAnalysis(
                    "Another coldvac service is using the embedded job store in this coldvac.home.",
                    "Stop that service, or give this one another --coldvac.home. Replicas that share a home need a "
                            + "PostgreSQL job store, in spring.datasource.url.",
                    cause);
        }
        return new FailureAnalysis(
                "The job store cannot be opened: " + cause.getMessage(),
                "Check spring.datasource.url, .username and .password, and that the user may create tables. With no "
                        + "URL the store is the directory \"jobs\" under coldvac.home.",
                cause);
    }
}
