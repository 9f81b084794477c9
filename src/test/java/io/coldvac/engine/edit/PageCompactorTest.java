package io.coldvac.engine.edit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coldvac.engine.format.Bytes;
import io.coldvac.engine.format.LinePointer;
import io.coldvac.engine.format.Page;
import io.coldvac.testing.RandomPages;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class PageCompactorTest {
    private final PageCompactor compactor = new PageCompactor();

    @Property(tries = 400, seed = "3")
    void itemsKeepTheirNumbersAndBytesAndAllFreeSpaceJoinsTheGap(@ForAll long seed, @ForAll boolean uniform) {
        Random random = new Random(seed);
        Page page = RandomPages.filled(random, uniform);
        // The second time, the items no longer lie in the order of their numbers.
        for (int round = 0; round < 2; round++) {
            RandomPages.dropSome(random, page);
            List<String> items = items(page);
            compactor.compact(page);
            assertThat(items(page)).isEqualTo(items);
            assertThat(page.special() - page.upper())
                    .isEqualTo(items.stream()
                            .mapToInt(item -> Bytes.align(item.length() / 2))
                            .sum());
        }
    }

    @Property(tries = 200, seed = "4")
    void deletingItemsRenumbersTheRest(@ForAll long seed, @ForAll boolean uniform) {
        Random random = new Random(seed);
        Page page = RandomPages.filled(random, uniform);
        int[] doomed = IntStream.rangeClosed(1, page.maxOffset())
                .filter(_ -> random.nextInt(3) == 0)
                .toArray();
        List<String> expected = new ArrayList<>(items(page));
        for (int i = doomed.length - 1; i >= 0; i--) {
            expected.remove(doomed[i] - 1);
        }
        compactor.deleteItems(page, doomed, doomed.length);
        assertThat(items(page)).isEqualTo(expected);
    }

    @Property(tries = 200, seed = "5")
    void twoItemsInOnePlaceAreDamage(@ForAll long seed, @ForAll boolean uniform) {
        Random random = new Random(seed);
        Page page = RandomPages.filled(random, uniform);
        if (page.maxOffset() > 1) {
            int victim = 2 + random.nextInt(page.maxOffset() - 1);
            page.setLinePointer(victim, page.linePointer(1 + random.nextInt(victim - 1)));
            assertThatThrownBy(() -> compactor.compact(page)).hasMessageContaining("overlaps");
        }
    }

    private static List<String> items(Page page) {
        return IntStream.rangeClosed(1, page.maxOffset())
                .mapToObj(offset -> {
                    int length = LinePointer.length(page.linePointer(offset));
                    int start = length == 0 ? 0 : page.item(offset, 1);
                    return HexFormat.of()
                            .formatHex(page.bytes().asSlice(start, length).toArray(ValueLayout.JAVA_BYTE));
                })
                .toList();
    }
}
