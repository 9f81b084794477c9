package io.coldvac.service.web.job;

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
import org.jspecify.annotations.Nullable;

/** The query string of a job route. Names match in any spelling, and an unknown one is refused, as in a body. */
final class QueryParameters {
    private final Map<String, List<String>> values = new HashMap<>();

    QueryParameters(HttpServletRequest request, String... names) {
        request.getParameterMap().forEach((typed, given) -> {
            String name = Arrays.stream(names)
                    .filter(known -> Spelling.fold(known).equals(Spelling.fold(typed)))
                    .findFirst()
                    .orElseThrow(() -> new ColdvacException(
                            ErrorCode.UNKNOWN_FIELD,
                            "Unknown query parameter \"" + typed + "\"." + Suggestions.didYouMean(typed, List.of(names))
                                    + " This route takes " + String.join(", ", names) + "."));
            Collections.addAll(values.computeIfAbsent(name, _ -> new ArrayList<>()), given);
        });
    }

    /** As given, even if empty. */
    @Nullable
    String raw(String name) {
        List<String> given = values.getOrDefault(name, List.of());
        if (given.size() > 1) {
            throw invalid(name, String.join("\" and \"", given), "Give it once.");
        }
        return given.isEmpty() ? null : given.getFirst().strip();
    }

    /** An empty value counts as left out, since that is what a form sends. */
    @Nullable
    String text(String name) {
        String given = raw(name);
        return given == null || given.isEmpty() ? null : given;
    }

    /** The values of a parameter that may be repeated or hold a list with commas. */
    List<String> list(String name) {
        return values.getOrDefault(name, List.of()).stream()
                .flatMap(given -> Arrays.stream(given.split(",", -1)))
                .map(String::strip)
                .filter(given -> !given.isEmpty())
                .toList();
    }

    int integer(String name, int fallback, int least, int most) {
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

    static ColdvacException invalid(String name, String given, String advice) {
        return new ColdvacException(
                ErrorCode.INVALID_REQUEST, "The parameter \"" + name + "\" cannot be \"" + given + "\". " + advice);
    }
}
