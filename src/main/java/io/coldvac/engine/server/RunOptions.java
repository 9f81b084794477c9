package io.coldvac.engine.server;

import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How PostgreSQL is run.
 *
 * @param standIn who runs it on files that belong to root, as which PostgreSQL refuses to run
 * @param timeout for all programs together; null for none
 * @param restoreEnvironment the environment of the directory's own restore_command; null if that must not run
 */
public record RunOptions(
        PostgresPrograms programs,
        String standIn,
        @Nullable Duration timeout,
        @Nullable Map<String, String> restoreEnvironment) {}
