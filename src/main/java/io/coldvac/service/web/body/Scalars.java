package io.coldvac.service.web.body;

import static java.util.Objects.requireNonNull;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.options.Spelling;
import io.coldvac.engine.options.ValueTypes;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.StringJoiner;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Reads one value of a request body. A number or a truth value may come in quotes. */
final class Scalars {

    private Scalars() {}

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
            Object truth = ValueTypes.SWITCH.read(text);
            if (truth == null) {
                throw invalid(node, path, "true or false");
            }
            return truth;
        }
        return type.isEnum() ? constant(node, type, path) : number(node, type, path);
    }

    private static Object constant(JsonNode node, Class<?> type, String path) {
        StringJoiner names = new StringJoiner(", ", "one of ", "");
        for (Object constant : requireNonNull(type.getEnumConstants())) {
            String name = ((Enum<?>) constant).name();
            if (Spelling.fold(name).equals(Spelling.fold(node.asString()))) {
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
        return new ColdvacException(
                ErrorCode.INVALID_REQUEST,
                "The field \"" + path + "\" must be " + expected + ", not "
                        + Spelling.quote(JsonMapper.shared().treeToValue(node, Object.class)) + ".");
    }
}
