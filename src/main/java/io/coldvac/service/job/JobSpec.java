package io.coldvac.service.job;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a job works on. Unlike its options, this never changes after submission.
 *
 * @param parameters whatever else its {@link JobType} needs
 * @param recover have PostgreSQL recover the image first
 */
public record JobSpec(
        @Nullable String database, List<String> tables, Map<String, Object> parameters, boolean recover) {}
