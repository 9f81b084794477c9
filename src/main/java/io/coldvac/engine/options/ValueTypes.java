package io.coldvac.engine.options;

import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The types of plain values: switches, words and numbers. */
public final class ValueTypes {
    private static final Set<String> TRUE = Set.of("true", "on", "yes", "1", "t", "y");
    private static final Set<String> FALSE = Set.of("false", "off", "no", "0", "f", "n");

    /** Reads to a {@code Boolean}. */
    public static final ValueType SWITCH = new Switch();

    private ValueTypes() {}

    /** Reads to an {@code Integer}. */
    public static ValueType integer(int min, int max) {
        return new WholeNumber(min, max);
    }

    /** Reads to a {@code Double}. */
    public static ValueType real(int min, int max) {
        return new RealNumber(min, max);
    }

    /** Reads to one of the words. If {@code on} and {@code off} are among them, any switch value stands for those. */
    public static ValueType oneOf(String... words) {
        return new Choice(List.of(words));
    }

    private static @Nullable BigDecimal number(Object value, int min, int max) {
        Spelling.Quantity quantity = Spelling.quantity(value);
        if (quantity == null || !quantity.unit().isEmpty()) {
            return null;
        }
        double number = quantity.number().doubleValue();
        return number >= min && number <= max ? quantity.number() : null;
    }

    private static final class Switch implements ValueType {
        @Override
        public @Nullable Boolean read(Object value) {
            String word = Spelling.scalar(value);
            return (TRUE.contains(word) || FALSE.contains(word)) ? TRUE.contains(word) : null;
        }

        @Override
        public String expected() {
            return "true, false, on or off";
        }

        @Override
        public String jsonType() {
            return "boolean";
        }
    }

    private record WholeNumber(int min, int max) implements ValueType {
        @Override
        public @Nullable Integer read(Object value) {
            BigDecimal number = number(value, min, max);
            return number == null || number.stripTrailingZeros().scale() > 0 ? null : number.intValue();
        }

        @Override
        public String expected() {
            return "a whole number from " + min + " to " + max;
        }

        @Override
        public String jsonType() {
            return "integer";
        }
    }

    private record RealNumber(int min, int max) implements ValueType {
        @Override
        public @Nullable Double read(Object value) {
            BigDecimal number = number(value, min, max);
            return number == null ? null : number.doubleValue();
        }

        @Override
        public String expected() {
            return "a number from " + min + " to " + max;
        }

        @Override
        public String jsonType() {
            return "number";
        }
    }

    private record Choice(List<String> words) implements ValueType {
        @Override
        public @Nullable String read(Object value) {
            String typed = Spelling.fold(Spelling.scalar(value));
            if (words.contains("on") && SWITCH.read(value) instanceof Boolean on) {
                return on ? "on" : "off";
            }
            return words.stream()
                    .filter(word -> Spelling.fold(word).equals(typed))
                    .findFirst()
                    .orElse(null);
        }

        @Override
        public String expected() {
            return String.join(", ", words.subList(0, words.size() - 1)) + " or " + words.getLast();
        }

        @Override
        public String jsonType() {
            return "string";
        }
    }
}
