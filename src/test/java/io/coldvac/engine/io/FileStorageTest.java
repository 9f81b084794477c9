package io.coldvac.engine.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileStorageTest {
    private final Storage storage = new FileStorage();

    @Test
    void describesTheEntryItselfAndTellsAMissingOneFromAnError(@TempDir Path directory) throws IOException {
        Path file = Files.write(directory.resolve("file"), new byte[123]);
        Files.createLink(directory.resolve("twin"), file);
        Path dangling = Files.createSymbolicLink(directory.resolve("link"), Path.of("gone"));

        assertThat(storage.status(file)).contains(new FileStatus(FileStatus.Type.FILE, 123, 2));
        assertThat(storage.status(dangling)).contains(new FileStatus(FileStatus.Type.LINK, 4, 1));
        assertThat(storage.status(directory).map(FileStatus::type)).contains(FileStatus.Type.DIRECTORY);
        assertThat(storage.status(directory.resolve("gone"))).isEmpty();
        assertThatThrownBy(() -> storage.status(directory.resolve("x".repeat(300))))
                .isInstanceOf(IOException.class);
    }
}
