package io.coldvac.engine.format;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class BitsTest {
    @Property(tries = 200, seed = "1")
    void trailingZerosAreCountedWhateverLiesAboveThem(@ForAll long word) {
        for (int shift = 0; shift < Long.SIZE; shift++) {
            assertThat(Bits.trailingZeros((word | 1) << shift)).isEqualTo(shift);
        }
    }
}
