package io.coldvac.engine.slice;

import java.util.List;

/**
 * What went back to the origin.
 *
 * @param tables qualified names, TOAST tables included
 */
public record ApplyResult(List<String> tables, long pagesWritten, List<String> warnings) {}
