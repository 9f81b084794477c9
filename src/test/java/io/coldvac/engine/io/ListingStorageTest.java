package io.coldvac.engine.io;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.function.IORunnable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ListingStorageTest {
    private final List<Path> examined = new ArrayList<>();
    private final ListingStorage storage = new ListingStorage(new ForwardingStorage(new FileStorage()) {
        @Override
        protected StorageFile wrap(StorageFile file) {
            return file;
        }

        @Override
        public Optional<FileStatus> status(Path path) throws IOException {
            examined.add(path);
            return super.status(path);
        }
    });

    @TempDir
    private Path directory;

    @Test
    void missesCostNothingOnceListedButAFileIsAlwaysExaminedAnew() throws IOException {
        Path file = Files.write(directory.resolve("1"), new byte[1]);

        onceListed(directory, () -> {
            assertThat(storage.status(directory.resolve("1_vm"))).isEmpty();
            assertThat(examined).isEmpty();
            assertThat(storage.status(file)).contains(new FileStatus(FileStatus.Type.FILE, 1, 1));
            Files.createLink(directory.resolve("twin"), Files.write(file, new byte[2]));
            assertThat(storage.status(file)).contains(new FileStatus(FileStatus.Type.FILE, 2, 2));
            assertThat(storage.status(directory.resolve(".."))).isPresent();
        });

        assertThat(storage.status(directory.resolve("twin"))).isPresent();
    }

    @Test
    void findsWhatWasAddedAfterTheListingByAnyPath() throws IOException {
        Path file = Files.createFile(directory.resolve("1"));
        Path alias = Files.createSymbolicLink(directory.resolve("alias"), directory);

        onceListed(directory, () -> {
            storage.create(alias.resolve("1_vm"), file).close();
            storage.createDirectory(directory.resolve("work"));
            storage.rename(file, directory.resolve("2"));

            assertThat(List.of("1_vm", "work", "2", "1"))
                    .filteredOn(name -> SmallFiles.exists(storage, directory.resolve(name)))
                    .containsExactly("1_vm", "work", "2");
        });
    }

    @Test
    void aMissingDirectoryHasNoFiles() {
        Path missing = directory.resolve("missing");

        onceListed(
                missing, () -> assertThat(storage.status(missing.resolve("1"))).isEmpty());
    }

    private void onceListed(Path listed, IORunnable checks) {
        storage.whileSoleWriter(() -> {
            for (int i = 0; i < ListingStorage.MISSES_TO_LIST; i++) {
                assertThat(SmallFiles.exists(storage, listed.resolve("gone" + i)))
                        .isFalse();
            }
            examined.clear();
            checks.asRunnable().run();
        });
    }
}
