package io.coldvac.service.job;

import io.coldvac.engine.vacuum.JobControl;
import io.coldvac.engine.work.Step;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far a job has come.
 *
 * @param etaSeconds null until there is enough to go by
 * @param phase that of the first of {@code tables}, or the label of a {@link Step}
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
        String withoutTables = control.step().map(Step::label).orElse(null);
        return new JobProgress(
                control.percent(),
                control.etaSeconds(),
                control.tablesTotal(),
                control.tablesDone(),
                rows.isEmpty() ? withoutTables : rows.getFirst().phase(),
                rows);
    }

    /** This attempt's progress as a share of what the earlier attempts left to do. */
    public JobProgress after(double earlierPercent) {
        return withPercent(earlierPercent + percent * (1 - earlierPercent / 100));
    }

    public JobProgress withPercent(double other) {
        return new JobProgress(other, etaSeconds, tablesTotal, tablesDone, phase, tables);
    }

    /** What is shown of a job that has ended, or is queued again. */
    public JobProgress atRest(JobState state) {
        return new JobProgress(
                state == JobState.SUCCEEDED ? 100 : percent, null, tablesTotal, tablesDone, null, List.of());
    }
}
