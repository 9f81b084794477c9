package io.coldvac.engine.format;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class BitsTest {
    @Property(tries = 200, seed = "1")
    void zerosAreCountedAsTheLibraryCountsThem(@ForAll long word) {
        for (int shift = 0; shift < Long.SIZE; shift++) {
            for (long bits : new long[] {0, word << shift, word >>> shift}) {
                assertThat(Bits.trailingZeros(bits)).isEqualTo(Long.numberOfTrailingZeros(bits));
                assertThat(Bits.leadingZeros(bits)).isEqualTo(Long.numberOfLeadingZeros(bits));
            }
        }
    }
}
