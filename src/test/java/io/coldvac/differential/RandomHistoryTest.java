package io.coldvac.differential;

import io.coldvac.testing.Postgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Seeded random histories. {@code -Dcoldvac.histories=N} runs N on each version, and {@code -Dcoldvac.seed=S} starts
 * at that seed. Each version gets seeds of its own, counted from 1000 times its number.
 */
class RandomHistoryTest {
    static Stream<Arguments> histories() {
        int count = Integer.getInteger("coldvac.histories", 2);
        return Postgres.tested().stream().flatMap(postgres -> {
            long first = Long.getLong("coldvac.seed", 1000L * postgres.major());
            return LongStream.range(first, first + count).mapToObj(seed -> Arguments.of(postgres, seed));
        });
    }

    @ParameterizedTest(name = "{0}, seed {1}")
    @MethodSource("histories")
    void showsNoDifference(Postgres postgres, long seed) throws IOException {
        run(new History(postgres, seed, false), postgres, seed);
    }

    @ParameterizedTest(name = "{0}, seed {1}")
    @MethodSource("histories")
    void shrinksAsVacuumFullDoes(Postgres postgres, long seed) throws IOException {
        run(new History(postgres, seed, true), postgres, seed);
    }

    private static void run(History history, Postgres postgres, long seed) throws IOException {
        try {
            history.run();
        } catch (AssertionError | RuntimeException e) {
            Path file = Files.writeString(
                    Path.of("target", "history-" + postgres.major() + "-" + seed + ".sql"), history.transcript());
            throw new AssertionError(
                    "%s%nThe history is in %s. Run it again with -Dcoldvac.postgres=%d -Dcoldvac.seed=%d -Dcoldvac.histories=1"
                            .formatted(e.getMessage(), file, postgres.major(), seed),
                    e);
        }
    }
}
