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
        long[] other = new long[Page.WORDS];
        page.getWords(0, other, 0, Page.WORDS);
        int sector = random.nextInt(Page.SECTORS);
        for (int word = 0; word < Page.SECTOR_WORDS; word++) {
            other[sector * Page.SECTOR_WORDS + word] ^= (words >>> word & 1) << random.nextInt(Long.SIZE);
        }
        for (PageKernel kernel : List.of(scalar, vector)) {
            long[] found = new long[Page.SECTORS];
            assertThat(kernel.differingWords(page, other, found)).isEqualTo(words == 0 ? 0 : 1 << sector);
            assertThat(found[sector]).isEqualTo(words);
        }
    }
}
