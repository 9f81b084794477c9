package io.coldvac.engine.settings;

import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;

/** The spellings that settings and reloptions share. Both are stored as they were typed. */
public final class SettingValues {
    private SettingValues() {}

    /** PostgreSQL takes any prefix that leaves no doubt. */
    public static Optional<Boolean> bool(String text) {
        String word = text.strip().toLowerCase(Locale.ROOT);
        if (word.isEmpty() || word.equals("o")) {
            return Optional.empty();
        }
        if ("true".startsWith(word) || "yes".startsWith(word) || word.equals("on") || word.equals("1")) {
            return Optional.of(true);
        }
        if ("false".startsWith(word) || "no".startsWith(word) || "off".startsWith(word) || word.equals("0")) {
            return Optional.of(false);
        }
        return Optional.empty();
    }

    /** Decimal, octal or hexadecimal as in C; a fraction or an exponent is rounded. */
    public static OptionalLong integer(String text) {
        try {
            return OptionalLong.of(Long.decode(text.strip()));
        } catch (NumberFormatException notWhole) {
            OptionalDouble real = real(text);
            return real.isPresent() ? OptionalLong.of((long) Math.rint(real.getAsDouble())) : OptionalLong.empty();
        }
    }

    public static OptionalDouble real(String text) {
        String number = text.strip();
        // Java would take the d of "1d", a day, for a type suffix.
        if (number.isEmpty() || Character.isLetter(number.charAt(number.length() - 1))) {
            return OptionalDouble.empty();
        }
        try {
            return OptionalDouble.of(Double.parseDouble(number));
        } catch (NumberFormatException e) {
            return OptionalDouble.empty();
        }
    }
}
