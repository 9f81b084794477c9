package io.coldvac.service.job;

import io.coldvac.engine.error.ColdvacException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an attempt achieved. It is kept even when the job fails or is cancelled.
 *
 * @param result becomes the job's {@code result}, as JSON
 * @param report null to have {@link JobType#report} render it when it is asked for
 * @param failures any one of them fails the job
 * @param cancelled the work stopped early because its control said so
 */
public record JobOutcome(
        Object result,
        @Nullable String report,
        List<String> warnings,
        List<ColdvacException> failures,
        boolean cancelled) {}
