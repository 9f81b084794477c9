package io.coldvac.cli.output;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One reading of a command's progress. */
public record Progress(double percent, @Nullable Double etaSeconds, String activity) {
    private static final int BAR_CELLS = 20;

    /** The reading on one line, cut to {@code columns}. */
    public String line(int columns) {
        int whole = (int) Math.clamp(percent, 0, 100);
        int filled = whole * BAR_CELLS / 100;
        String line = String.format(
                Locale.ROOT,
                "[%s%s] %3d%% ETA %s  %s",
                "#".repeat(filled),
                "-".repeat(BAR_CELLS - filled),
                whole,
                etaSeconds == null ? "-:--" : clock(Math.round(etaSeconds)),
                activity.replaceAll("\\p{Cc}", "?"));
        int length = Math.min(columns, line.codePointCount(0, line.length()));
        return line.substring(0, line.offsetByCodePoints(0, length)).stripTrailing();
    }

    private static String clock(long seconds) {
        return seconds < 3600
                ? String.format(Locale.ROOT, "%d:%02d", seconds / 60, seconds % 60)
                : String.format(Locale.ROOT, "%d:%02d:%02d", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
}
