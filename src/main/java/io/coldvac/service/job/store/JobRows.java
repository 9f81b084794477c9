package io.coldvac.service.job.store;

import static java.util.Objects.requireNonNull;

import io.coldvac.engine.error.Problem;
import io.coldvac.service.job.Job;
import io.coldvac.service.job.JobProgress;
import io.coldvac.service.job.JobSpec;
import io.coldvac.service.job.JobState;
import io.coldvac.service.job.StoredJson;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Between a row of {@code coldvac_job} and a {@link Job}. */
public final class JobRows {
    static final String SELECT = """
            select id, type, image, lane, spec, options, priority, started_by, created_at, deadline, state, started_at,
                   finished_at, attempts, interruptions, needs_recovery, cancel_requested, lease, replica, waiting_for,
                   progress, error, warnings
            from coldvac_job
            """;
    static final String ACTIVE = "state in ('queued', 'running')";

    private JobRows() {}

    static Job job(ResultSet row) throws SQLException {
        return new Job(
                text(row, "id"),
                text(row, "type"),
                text(row, "image"),
                text(row, "lane"),
                StoredJson.read(text(row, "spec"), JobSpec.class),
                StoredJson.readMap(text(row, "options")),
                row.getInt("priority"),
                text(row, "started_by"),
                requireNonNull(instant(row, "created_at")),
                instant(row, "deadline"),
                status(row));
    }

    private static Job.Status status(ResultSet row) throws SQLException {
        String progress = row.getString("progress");
        String error = row.getString("error");
        String warnings = row.getString("warnings");
        return new Job.Status(
                JobState.ofLabel(text(row, "state")),
                instant(row, "started_at"),
                instant(row, "finished_at"),
                row.getInt("attempts"),
                row.getInt("interruptions"),
                row.getBoolean("needs_recovery"),
                row.getBoolean("cancel_requested"),
                row.getString("lease"),
                row.getString("replica"),
                row.getString("waiting_for"),
                progress == null ? JobProgress.NONE : StoredJson.read(progress, JobProgress.class),
                error == null ? null : StoredJson.read(error, Problem.class),
                warnings == null ? List.of() : StoredJson.readStrings(warnings));
    }

    static String text(ResultSet row, String column) throws SQLException {
        return requireNonNull(row.getString(column), column);
    }

    static @Nullable Instant instant(ResultSet row, String column) throws SQLException {
        OffsetDateTime time = row.getObject(column, OffsetDateTime.class);
        return time == null ? null : time.toInstant();
    }

    /** In whole milliseconds, which both stores keep unrounded. */
    public static Instant now() {
        return Instant.now().truncatedTo(ChronoUnit.MILLIS);
    }

    static OffsetDateTime timestamp(Instant time) {
        return time.atOffset(ZoneOffset.UTC);
    }
}
