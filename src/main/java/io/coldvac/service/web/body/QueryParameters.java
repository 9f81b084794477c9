package io.coldvac.service.web.body;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.options.Spelling;
import jakarta.servlet.http.HttpServletRequest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The query string of a route. Names match in any spelling, as in a body. {@link KnownParameters} has checked them. */
public final class QueryParameters {
    private final Map<String, List<String>> values = new HashMap<>();

    public QueryParameters(HttpServletRequest request) {
        request.getParameterMap()
                .forEach((typed, given) -> Collections.addAll(
                        values.computeIfAbsent(Spelling.fold(typed), _ -> new ArrayList<>()), given));
    }

    /** Every value of a parameter that may be repeated, as given. */
    public List<String> all(String name) {
        return values.getOrDefault(Spelling.fold(name), List.of());
    }

    /** As given, even if empty. */
    public @Nullable String raw(String name) {
        List<String> given = all(name);
        if (given.size() > 1) {
            throw invalid(name, String.join("\" and \"", given), "Give it once.");
        }
        return given.isEmpty() ? null : given.getFirst().strip();
    }

    /** An empty value counts as left out, since that is what a form sends. */
    public @Nullable String text(String name) {
        String given = raw(name);
        return given == null || given.isEmpty() ? null : given;
    }

    /** The values of a parameter that may be repeated or hold a list with commas. */
    public List<String> list(String name) {
        return all(name).stream()
                .flatMap(given -> Arrays.stream(given.split(",", -1)))
                .map(String::strip)
                .filter(given -> !given.isEmpty())
                .toList();
    }

    public int integer(String name, int fallback, int least, int most) {
        String given = text(name);
        if (given == null) {
            return fallback;
        }
        long number = given.matches("\\d{1,10}") ? Long.parseLong(given) : -1;
        if (number < least || number > most) {
            throw invalid(name, given, "Give a whole number from " + least + " to " + most + ".");
        }
        return (int) number;
    }

    public static ColdvacException invalid(String name, String given, String advice) {
        return new ColdvacException(
                ErrorCode.INVALID_REQUEST, "The parameter \"" + name + "\" cannot be \"" + given + "\". " + advice);
    }
}
