package io.coldvac.engine.error;

import java.util.Collection;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds what a misspelt name probably meant. */
public final class Suggestions {
    private static final int MOST_EDITS = 6;

    private Suggestions() {}

    /** The candidate that is fewest edits away, ignoring case, if it is close enough to be a typing slip. */
    public static Optional<String> nearest(String word, Collection<String> candidates) {
        int allowed = Math.clamp(word.length() / 3, 2, MOST_EDITS);
        LevenshteinDistance distance = new LevenshteinDistance(allowed);
        String typed = word.toLowerCase(Locale.ROOT);
        String best = null;
        for (String candidate : candidates) {
            int edits = distance.apply(typed, candidate.toLowerCase(Locale.ROOT));
            if (edits >= 0 && edits <= allowed) {
                best = candidate;
                allowed = edits - 1;
            }
        }
        return Optional.ofNullable(best);
    }

    /** A sentence with a leading space to append to an error, or nothing. */
    public static String didYouMean(String word, Collection<String> candidates) {
        return nearest(word, candidates)
                .map(name -> " Did you mean " + name + "?")
                .orElse("");
    }
}
