package io.coldvac.engine.vacuum.result;

import org.jspecify.annotations.Nullable;

/**
 * What the option {@code analyze} did, or would do in a dry run.
 *
 * @param tables those that were analyzed
 * @param indexes the GIN and BRIN indexes that were brought up to date
 * @param walBytes what PostgreSQL wrote, whatever the option {@code wal} says; null in a dry run, which cannot know
 * @param elapsedMillis from the start of PostgreSQL to the end of the vacuum of its statistics
 */
public record AnalyzeResult(
        int tables, int indexes, @Nullable Long walBytes, double elapsedMillis) {}
