package io.coldvac.engine.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.io.FileStorage;
import io.coldvac.engine.io.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@link RecipesTest} shows that the wait keeps a real Patroni away. */
class PatroniTest {
    private final Storage storage = new FileStorage();

    @Test
    void theServerWaitsEvenIfPatroniHasNotYetSavedThePause(@TempDir Path data) throws IOException {
        assertThat(Patroni.evasion(storage, data)).isEmpty();

        Files.writeString(data.resolve("patroni.dynamic.json"), "{\"loop_wait\": 10}");

        assertThat(Patroni.evasion(storage, data)).anyMatch(word -> word.startsWith("sleep"));
    }
}
