package io.coldvac.engine.check;

import java.util.List;
import java.util.Locale;

/** A report for people, built line by line. */
public final class ReportText {
    private final StringBuilder text = new StringBuilder();

    public static String count(long count, String one, String many) {
        return count + " " + (count == 1 ? one : many);
    }

    /** In the manner of pg_size_pretty: the unit changes once there are ten of the next. */
    public static String size(long bytes) {
        List<String> units = List.of("bytes", "kB", "MB", "GB", "TB");
        double amount = (double) bytes;
        int unit = 0;
        for (; amount >= 10 * 1024 && unit < units.size() - 1; unit++) {
            amount /= 1024;
        }
        return Math.round(amount) + " " + units.get(unit);
    }

    /** A name may hold line breaks or terminal escapes, which must not pass for the report's own. */
    @SuppressWarnings("AnnotateFormatMethod")
    public void line(String format, Object... arguments) {
        text.append(String.format(Locale.ROOT, format, arguments).replaceAll("[\\p{Cc}\\u2028\\u2029]", "\uFFFD"))
                .append('\n');
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
