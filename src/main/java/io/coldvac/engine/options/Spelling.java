package io.coldvac.engine.options;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What all names and values have in common, however they were typed. */
public final class Spelling {
    private static final int MAX_CHARS = 64;
    private static final Pattern SEPARATORS = Pattern.compile("[-_\\h\\s\\uFEFF]");
    private static final Pattern PADDING = Pattern.compile("^[\\h\\s\\uFEFF]+|[\\h\\s]+$");
    // A comma is taken only between groups of three digits, and only one group is ambiguous with a decimal comma.
    private static final Pattern NUMBER =
            Pattern.compile("[+-]?(\\d{1,3}(,\\d{3}){2,}|\\d+(_\\d+)*\\.?\\d*|\\.\\d+)([eE][+-]?\\d{1,2})?");

    private Spelling() {}

    /** A name without case and separators, so that {@code dryRun}, {@code DRY_RUN} and {@code dry-run} are one. */
    public static String fold(String name) {
        return SEPARATORS.matcher(name).replaceAll("").toLowerCase(Locale.ROOT);
    }

    /** A user's value for an error message, cut short if it is long. */
    public static String quote(Object value) {
        if (value instanceof Map) {
            return "an object";
        }
        if (value instanceof Collection) {
            return "a list";
        }
        String text = value.toString();
        return '"' + (text.length() > MAX_CHARS ? text.substring(0, MAX_CHARS) + "..." : text) + '"';
    }

    /** A scalar in lower case, without padding or postgresql.conf's quotes. Empty for anything else. */
    static String scalar(Object value) {
        if (value instanceof Map
                || value instanceof Collection
                || value.toString().length() > MAX_CHARS) {
            return "";
        }
        String text = PADDING.matcher(value.toString()).replaceAll("");
        if (text.length() > 1 && text.startsWith("'") && text.endsWith("'")) {
            text = text.substring(1, text.length() - 1).strip();
        }
        return text.toLowerCase(Locale.ROOT);
    }

    /** Splits "1.5 GB" into its number and its unit. Null if it does not start with a number. */
    static @Nullable Quantity quantity(Object value) {
        String text = scalar(value);
        Matcher number = NUMBER.matcher(text);
        if (!number.lookingAt()) {
            return null;
        }
        return new Quantity(
                text.substring(0, number.end()).replace("_", "").replace(",", ""),
                PADDING.matcher(text.substring(number.end())).replaceAll(""));
    }

    record Quantity(String digits, String unit) {
        BigDecimal number() {
            return new BigDecimal(digits);
        }

        /** The number times a factor, rounded up. Throws an ArithmeticException if that is too large. */
        long times(long factor) {
            try {
                // Every command reads the options' limits, and BigDecimal is slow to initialise.
                return Math.multiplyExact(Long.parseLong(digits), factor);
            } catch (NumberFormatException notWhole) {
                return number().multiply(BigDecimal.valueOf(factor))
                        .setScale(0, RoundingMode.UP)
                        .longValueExact();
            }
        }
    }
}
