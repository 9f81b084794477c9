package io.coldvac.service.web.body;

import static java.util.Objects.requireNonNull;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.error.Suggestions;
import io.coldvac.engine.options.Spelling;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import tools.jackson.databind.JsonNode;

/**
 * Fills a record from a JSON tree. Jackson's own binding is not used because its errors speak of Java classes, and
 * because it lets the second spelling of a field overwrite the first.
 */
public final class RecordBinder {
    private RecordBinder() {}

    public static <T> T bind(JsonNode body, Class<T> type) {
        return type.cast(record(body, type, ""));
    }

    private static Object record(JsonNode node, Class<?> type, String path) {
        RecordComponent[] components = requireNonNull(type.getRecordComponents());
        List<String> names =
                Arrays.stream(components).map(RecordComponent::getName).toList();
        if (!node.isObject()) {
            String what = path.isEmpty() ? "The request body" : "The field \"" + path + "\"";
            throw invalid(what + " must be a JSON object with the fields " + String.join(", ", names) + ".");
        }
        String prefix = path.isEmpty() ? "" : path + ".";
        List<String> keys = names.stream().map(Spelling::fold).toList();
        @Nullable String[] typedAs = new String[components.length];
        for (String field : node.propertyNames()) {
            int at = keys.indexOf(Spelling.fold(field));
            if (at < 0) {
                throw unknown(prefix, field, names);
            }
            if (typedAs[at] != null) {
                throw invalid("The fields \"" + prefix + typedAs[at] + "\" and \"" + prefix + field
                        + "\" are the same field. Give it once.");
            }
            typedAs[at] = field;
        }
        @Nullable Object[] values = new Object[components.length];
        for (int i = 0; i < components.length; i++) {
            String field = typedAs[i];
            values[i] = field == null || node.path(field).isNull()
                    ? absent(components[i], prefix)
                    : value(node.path(field), ResolvableType.forType(components[i].getGenericType()), prefix + field);
        }
        return construct(type, components, values);
    }

    private static @Nullable Object absent(RecordComponent component, String prefix) {
        if (component.getType().isPrimitive()) {
            return Array.get(Array.newInstance(component.getType(), 1), 0);
        }
        if (component.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
            return null;
        }
        throw invalid("The field \"" + prefix + component.getName() + "\" is required. Add it to the request body.");
    }

    private static Object value(JsonNode node, ResolvableType type, String path) {
        Class<?> raw = ClassUtils.resolvePrimitiveIfNecessary(type.toClass());
        if (raw.isRecord()) {
            return record(node, raw, path);
        }
        if (raw == List.class) {
            return list(node, type.getGeneric(0), path);
        }
        if (raw == Map.class) {
            return map(node, type.getGeneric(1), path);
        }
        return Scalars.read(node, raw, path);
    }

    /** A lone value stands for a list of one. */
    private static List<Object> list(JsonNode node, ResolvableType element, String path) {
        if (!node.isArray()) {
            return List.of(value(node, element, path));
        }
        List<Object> values = new ArrayList<>(node.size());
        for (int i = 0; i < node.size(); i++) {
            if (node.path(i).isNull()) {
                throw invalid("The field \"" + path + "[" + i + "]\" is null. Give a value or leave it out.");
            }
            values.add(value(node.path(i), element, path + "[" + i + "]"));
        }
        return Collections.unmodifiableList(values);
    }

    /** Keys stay as typed, and a null value counts as left out. */
    private static Map<String, Object> map(JsonNode node, ResolvableType element, String path) {
        if (!node.isObject()) {
            throw invalid("The field \"" + path + "\" must be a JSON object, such as {\"name\": \"value\"}.");
        }
        Map<String, Object> values = new LinkedHashMap<>();
        for (Map.Entry<String, JsonNode> entry : node.properties()) {
            if (!entry.getValue().isNull()) {
                values.put(entry.getKey(), value(entry.getValue(), element, path + "." + entry.getKey()));
            }
        }
        return Collections.unmodifiableMap(values);
    }

    private static Object construct(Class<?> type, RecordComponent[] components, @Nullable Object[] values) {
        Class<?>[] types =
                Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new);
        try {
            Constructor<?> canonical = ReflectionUtils.accessibleConstructor(type, types);
            return canonical.newInstance(values);
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof ColdvacException refusal) {
                throw refusal;
            }
            throw new IllegalStateException("The constructor of " + type + " failed", e);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Cannot construct " + type, e);
        }
    }

    private static ColdvacException unknown(String prefix, String field, List<String> names) {
        return new ColdvacException(
                ErrorCode.UNKNOWN_FIELD,
                "Unknown field \"" + prefix + field + "\"." + Suggestions.didYouMean(field, names) + " The fields are "
                        + String.join(", ", names) + "."
                        + (names.contains("options") ? " An option goes inside \"options\"." : ""));
    }

    private static ColdvacException invalid(String message) {
        return new ColdvacException(ErrorCode.INVALID_REQUEST, message);
    }
}
