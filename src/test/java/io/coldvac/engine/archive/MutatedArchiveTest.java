package io.coldvac.engine.archive;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.testing.Command;
import io.coldvac.testing.Scratch;
import io.coldvac.testing.Tools;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A damaged archive is unpacked or refused as the sender's fault. It never looks like a fault of the service. */
class MutatedArchiveTest {
    private static final int MUTATIONS = 150;
    private static final UploadLimits LIMITS = new UploadLimits(1 << 20, 8 << 20, 100, 200);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "tar --format=pax -S -b 1 -cf a main",
                "tar -S -b 1 -cf a main",
                "tar -czf a main",
                "$PACKER -qry - main > a"
            })
    void isUnpackedOrRefused(String pack) throws IOException {
        try (Scratch scratch = Scratch.create()) {
            String tree =
                    "mkdir -p main/global; seq 200 > main/global/pg_control; truncate -s 64K main/holes; ln -s global main/link; ";
            Command.of("sh", "-ec", tree + pack)
                    .in(scratch.path())
                    .environment(Map.of("PACKER", Tools.program("zip").toString()))
                    .output();
            byte[] sound = Files.readAllBytes(scratch.resolve("a"));
            assertThat(unpack(sound, scratch.resolve("work"))).isEmpty();
            Random random = new Random(7);
            Set<ErrorCode.Kind> refusals = new HashSet<>();
            for (int round = 0; round < MUTATIONS; round++) {
                byte[] damaged = sound.clone();
                for (int flips = 1 + random.nextInt(3); flips > 0; flips--) {
                    damaged[random.nextInt(damaged.length)] = (byte) random.nextInt(256);
                }
                unpack(damaged, scratch.resolve("work")).ifPresent(refusals::add);
                assertThat(unpack(Arrays.copyOf(sound, random.nextInt(sound.length * 3 / 4)), scratch.resolve("work")))
                        .isPresent();
            }
            assertThat(refusals)
                    .isNotEmpty()
                    .isSubsetOf(ErrorCode.Kind.INVALID, ErrorCode.Kind.TOO_LARGE, ErrorCode.Kind.UNUSABLE);
        }
    }

    private static Optional<ErrorCode.Kind> unpack(byte[] archive, Path work) throws IOException {
        Files.createDirectory(work);
        try {
            Unpacker unpacker = new Unpacker(work, new UploadBudget(LIMITS, archive.length, work));
            unpacker.unpack("", new ByteArrayInputStream(archive));
            Assembly.assemble(unpacker, work.resolve("data"));
            return Optional.empty();
        } catch (ColdvacException refusal) {
            return Optional.of(refusal.code().kind());
        } finally {
            Trees.delete(work);
        }
    }
}
