package io.coldvac.engine.check;

import java.util.Locale;

/** A report for people, built line by line. */
public final class ReportText {
    private final StringBuilder text = new StringBuilder();

    public static String count(long count, String one, String many) {
        return count + " " + (count == 1 ? one : many);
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
