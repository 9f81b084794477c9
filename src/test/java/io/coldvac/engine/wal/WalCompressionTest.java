package io.coldvac.engine.wal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.wal.record.WalCompression;
import java.util.Arrays;
import java.util.Random;
import java.util.zip.DataFormatException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class WalCompressionTest {
    @ParameterizedTest
    @EnumSource(names = "OFF", mode = EnumSource.Mode.EXCLUDE)
    void whatIsCompressedExpandsToTheSameBytes(WalCompression method) throws DataFormatException {
        Random random = new Random(1);
        byte[] packed = new byte[2 * Page.BYTES];
        try (WalCompression.Compressor compressor = method.compressor()) {
            for (int round = 0; round < 300; round++) {
                byte[] page = withRepeats(random, round % 10);
                int length = round % 3 == 0 ? Page.BYTES : 1 + random.nextInt(Page.BYTES);
                int bytes = compressor.compress(page, length, packed);
                byte[] stored = Arrays.copyOf(packed, bytes);

                assertThat(method.expand(stored, length)).isEqualTo(Arrays.copyOf(page, length));
                assertThatThrownBy(() -> method.expand(Arrays.copyOf(stored, stored.length / 2), length))
                        .isInstanceOf(DataFormatException.class);
            }
        }
    }

    /** Noise in which stretches of up to 512 bytes repeat what lies at any distance before them. */
    private static byte[] withRepeats(Random random, int lengthBits) {
        byte[] page = new byte[Page.BYTES];
        random.nextBytes(page);
        for (int at = 1; at < page.length; at += random.nextInt(20)) {
            int distance = 1 + random.nextInt(random.nextBoolean() ? at : Math.min(at, 4));
            for (int left = random.nextInt(1 << lengthBits); left > 0 && at < page.length; left--, at++) {
                page[at] = page[at - distance];
            }
        }
        return page;
    }
}
