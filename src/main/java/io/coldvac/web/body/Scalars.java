package io.coldvac.web.body;

import static java.util.Objects.requireNonNull;

import io.coldvac.error.ColdvacException;
import io.coldvac.error.ErrorCode;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Reads one value of a request body. A number or a truth value may come in quotes. */
final class Scalars {
    private static final Set<String> YES = Set.of("true", "on", "yes", "1");
    private static final Set<String> NO = Set.of("false", "off", "no", "0");
    private static final Pattern SEPARATORS = Pattern.compile("[\\s_-]");
    private static final int LONGEST_QUOTE = 60;

    private Scalars() {}

    /** What all spellings of a name have in common. */
    static String fold(String name) {
        return SEPARATORS.matcher(name).replaceAll("").toLowerCase(Locale.ROOT);
    }

    static Object read(JsonNode node, Class<?> type, String path) {
        if (type == Object.class) {
            return JsonMapper.shared().treeToValue(node, Object.class);
        }
        if (node.isContainer()) {
            throw invalid(node, path, "a single value");
        }
        String text = node.asString();
        if (type == String.class) {
            return text;
        }
        if (type == Boolean.class) {
            String word = text.strip().toLowerCase(Locale.ROOT);
            if (!YES.contains(word) && !NO.contains(word)) {
                throw invalid(node, path, "true or false");
            }
            return YES.contains(word);
        }
        return type.isEnum() ? constant(node, type, path) : number(node, type, path);
    }

    private static Object constant(JsonNode node, Class<?> type, String path) {
        StringJoiner names = new StringJoiner(", ", "one of ", "");
        for (Object constant : requireNonNull(type.getEnumConstants())) {
            String name = ((Enum<?>) constant).name();
            if (fold(name).equals(fold(node.asString()))) {
                return constant;
            }
            names.add(name.toLowerCase(Locale.ROOT));
        }
        throw invalid(node, path, names.toString());
    }

    private static Object number(JsonNode node, Class<?> type, String path) {
        try {
            BigDecimal number = new BigDecimal(node.asString().strip());
            if (type == Integer.class) {
                return number.intValueExact();
            }
            if (type == Long.class) {
                return number.longValueExact();
            }
            if (type == Double.class) {
                return number.doubleValue();
            }
        } catch (NumberFormatException | ArithmeticException e) {
            throw invalid(node, path, type == Double.class ? "a number" : "a whole number of a usual size");
        }
        throw new IllegalStateException("A request record cannot have a component of " + type);
    }

    private static ColdvacException invalid(JsonNode node, String path, String expected) {
        String given = node.toString();
        String shown = given.length() > LONGEST_QUOTE ? given.substring(0, LONGEST_QUOTE) + "..." : given;
        return new ColdvacException(
                ErrorCode.INVALID_REQUEST, "The field \"" + path + "\" must be " + expected + ", not " + shown + ".");
    }
}
