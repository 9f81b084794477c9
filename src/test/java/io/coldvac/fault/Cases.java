package io.coldvac.fault;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Runs the cases of one test to the end, and then reports each kind of failure with all that is needed to find it. */
final class Cases {
    private static final int MOST_REPORTED = 40;

    private final Object subject;
    private final Map<String, Integer> counts = new TreeMap<>();
    private final Map<String, AssertionError> failures = new LinkedHashMap<>();

    Cases(Object subject) {
        this.subject = subject;
    }

    void run(String kind, Object place, Runnable body) {
        counts.merge(kind, 1, Integer::sum);
        try {
            body.run();
        } catch (RuntimeException | AssertionError e) {
            // Failures that differ only in their numbers are one bug.
            failures.putIfAbsent(
                    e.toString().replaceAll("-?\\d+", ""), new AssertionError(kind + " at " + place + ": " + e, e));
            if (failures.size() == MOST_REPORTED) {
                finish();
            }
        }
    }

    void finish() {
        int total = counts.values().stream().mapToInt(Integer::intValue).sum();
        String summary = "%s, seed %d: %d cases %s".formatted(subject, Effort.SEED, total, counts);
        if (!failures.isEmpty()) {
            AssertionError all = new AssertionError(failures.values().stream()
                    .map(Throwable::getMessage)
                    .collect(Collectors.joining("\n", summary + "\n", "")));
            failures.values().forEach(all::addSuppressed);
            throw all;
        }
        assertThat(total).as(summary).isPositive();
        System.out.println(summary);
    }
}
