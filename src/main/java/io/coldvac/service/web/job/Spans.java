package io.coldvac.service.web.job;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lengths of time as people type them: {@code 90}, {@code 1.5h}, {@code 1h 30min}, {@code 5 minutes}, {@code PT5M}. */
final class Spans {
    private static final Pattern PART = Pattern.compile("\\G(\\d{1,9}(?:\\.\\d{1,9})?)\\s*([a-z]+|$)\\s*");

    private Spans() {}

    /** A bare number is in seconds. Empty if the text is not a length of time. */
    static Optional<Duration> parse(String text) {
        String words = text.strip().toLowerCase(Locale.ROOT);
        if (words.startsWith("p")) {
            return iso(words);
        }
        double millis = 0;
        int end = 0;
        for (Matcher part = PART.matcher(words); part.find(); end = part.end()) {
            String unit = requireNonNull(part.group(2));
            long unitMillis = unitMillis(unit);
            // In "1h30" the unit of the 30 would be a guess.
            if (unitMillis == 0 || (end > 0 && unit.isEmpty())) {
                return Optional.empty();
            }
            millis += Double.parseDouble(requireNonNull(part.group(1))) * (double) unitMillis;
        }
        return end > 0 && end == words.length() ? Optional.of(Duration.ofMillis(Math.round(millis))) : Optional.empty();
    }

    private static Optional<Duration> iso(String text) {
        try {
            return Optional.of(Duration.ofMillis(Duration.parse(text).toMillis()))
                    .filter(span -> !span.isNegative());
        } catch (DateTimeParseException | ArithmeticException e) {
            return Optional.empty();
        }
    }

    private static long unitMillis(String unit) {
        return switch (unit) {
            case "ms", "millisecond", "milliseconds" -> 1;
            case "", "s", "sec", "secs", "second", "seconds" -> 1000;
            case "m", "min", "mins", "minute", "minutes" -> 60_000;
            case "h", "hr", "hrs", "hour", "hours" -> 3_600_000;
            case "d", "day", "days" -> 86_400_000;
            default -> 0;
        };
    }
}
