package io.coldvac.service.job;

import io.coldvac.engine.vacuum.JobControl;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far a job has come.
 *
 * @param etaSeconds null until there is enough to go by
 * @param phase that of the first of {@code tables}
 * @param tables those that are being vacuumed now
 */
public record JobProgress(
        double percent,
        @Nullable Double etaSeconds,
        int tablesTotal,
        int tablesDone,
        @Nullable String phase,
        List<ProgressRow> tables) {

    public static final JobProgress NONE = new JobProgress(0, null, 0, 0, null, List.of());

    public static JobProgress of(Job job, JobControl control) {
        List<ProgressRow> rows = control.tables().stream()
                .map(table -> ProgressRow.of(job, table))
                .toList();
        return new JobProgress(
                control.percent(),
                control.etaSeconds(),
                control.tablesTotal(),
                control.tablesDone(),
                rows.isEmpty() ? null : rows.getFirst().phase(),
                rows);
    }

    /** What stays on record once the job has ended. */
    public JobProgress ended(JobState state) {
        return new JobProgress(
                state == JobState.SUCCEEDED ? 100 : percent, null, tablesTotal, tablesDone, null, List.of());
    }
}
