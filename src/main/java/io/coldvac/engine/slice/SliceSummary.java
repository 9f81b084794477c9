package io.coldvac.engine.slice;

import java.util.List;

/**
 * What a new slice holds.
 *
 * @param tables qualified names, TOAST tables included
 */
public record SliceSummary(String database, List<String> tables, int files, long bytes) {}
