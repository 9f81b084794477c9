package io.coldvac.engine.custody;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.fence.Fence;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ClusterLocation;
import java.util.Optional;

/** Makes a failure that leaves the fence up say so, with the command that lifts it. */
final class StandingFence {
    private static final String CLOSED = " closed to PostgreSQL until it is recovered. Remove the cause, then run:";

    private StandingFence() {}

    /** For whatever ended a {@link WriteSession} or a recovery, once that has tidied up as far as it could. */
    static ColdvacException explain(Storage storage, ClusterLocation location, Throwable thrown) {
        ColdvacException failure = ColdvacException.of(thrown);
        Optional<String> verb = failure.getMessage().contains(CLOSED) ? Optional.empty() : verb(storage, location);
        if (verb.isEmpty()) {
            return failure;
        }
        StringBuilder message = new StringBuilder(failure.getMessage());
        for (Throwable tidying : thrown.getSuppressed()) {
            String cause = ColdvacException.of(tidying).getMessage().split("\nThe cluster ", 2)[0];
            if (message.indexOf(cause) < 0) {
                message.append(" Tidying up failed too. ").append(cause);
            }
        }
        message.append("\nThe cluster " + verb.get() + CLOSED + "\n  " + location.command("recover"));
        return new ColdvacException(
                failure.code(), message.toString(), failure, failure.relation(), failure.file(), failure.block());
    }

    private static Optional<String> verb(Storage storage, ClusterLocation location) {
        try {
            return Fence.isUp(storage, location.dataDirectory()) ? Optional.of("stays") : Optional.empty();
        } catch (ColdvacException unreadable) {
            return Optional.of("may stay");
        }
    }
}
