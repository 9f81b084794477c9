package io.coldvac.format;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class PageKernelTest {
    private final PageKernel scalar = new ScalarPageKernel();
    private final PageKernel vector = new VectorPageKernel();

    @Property(tries = 100, seed = "1")
    void theVectorHashEqualsTheScalarOneAndIgnoresTheStoredChecksum(@ForAll long seed) {
        Page page = RandomPages.noise(new Random(seed));
        int expected = scalar.hash(page);
        assertThat(vector.hash(page)).isEqualTo(expected);
        page.setChecksum(page.checksum() + 1);
        assertThat(List.of(scalar.hash(page), vector.hash(page))).containsOnly(expected);
    }

    @Property(tries = 100, seed = "2")
    void bothFindExactlyTheWordsThatDiffer(@ForAll long seed, @ForAll long words) {
        Random random = new Random(seed);
        Page page = RandomPages.noise(random);
        Page changed = RandomPages.copy(page);
        int start = 512 * random.nextInt(16);
        for (int word = 0; word < Long.SIZE; word++) {
            int at = start + 8 * word;
            changed.putI64(at, page.i64(at) ^ (words >>> word & 1) << random.nextInt(Long.SIZE));
        }
        assertThat(scalar.differingWords(page, changed, start)).isEqualTo(words);
        assertThat(vector.differingWords(page, changed, start)).isEqualTo(words);
    }
}
