package io.coldvac.engine.vacuum.result;

/**
 * What the option {@code analyze} did, or would do in a dry run.
 *
 * @param tables those that were analyzed
 * @param indexes the GIN and BRIN indexes that were brought up to date
 * @param elapsedMillis from the start of PostgreSQL to the end of the vacuum of its statistics
 */
public record AnalyzeResult(int tables, int indexes, double elapsedMillis) {}
