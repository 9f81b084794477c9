package io.coldvac.service.web.body;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.error.Suggestions;
import io.coldvac.engine.options.Spelling;
import jakarta.servlet.http.HttpServletRequest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The query string of a route. Names match in any spelling, and an unknown one is refused, as in a body. */
public final class QueryParameters {
    private final Map<String, List<String>> values = new HashMap<>();

    public QueryParameters(HttpServletRequest request, String... names) {
        request.getParameterMap().forEach((typed, given) -> {
            String name = known(typed, List.of(names), Spelling::fold);
            Collections.addAll(values.computeIfAbsent(name, _ -> new ArrayList<>()), given);
        });
    }

    /** Which of a route's names was meant, when both are put in one {@code spelling}. Refuses any other name. */
    public static String known(String typed, List<String> names, UnaryOperator<String> spelling) {
        return names.stream()
                .filter(name -> spelling.apply(name).equals(spelling.apply(typed)))
                .findFirst()
                .orElseThrow(() -> new ColdvacException(
                        ErrorCode.UNKNOWN_FIELD,
                        "Unknown query parameter \"" + typed + "\"." + Suggestions.didYouMean(typed, names)
                                + " This route takes " + (names.isEmpty() ? "none" : String.join(", ", names)) + "."));
    }

    /** As given, even if empty. */
    public @Nullable String raw(String name) {
        List<String> given = values.getOrDefault(name, List.of());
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
        return values.getOrDefault(name, List.of()).stream()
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
