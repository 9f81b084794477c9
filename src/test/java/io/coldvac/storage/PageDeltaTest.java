package io.coldvac.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.format.ItemMoves;
import io.coldvac.format.Page;
import io.coldvac.format.PageChecksum;
import io.coldvac.format.PageCompactor;
import io.coldvac.format.RandomPages;
import java.lang.foreign.MemorySegment;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class PageDeltaTest {
    @Property(tries = 400, seed = "6")
    void aDeltaMendsAPageTornAtAnySectors(@ForAll long seed, @ForAll boolean uniform, @ForAll short newSectors) {
        Random random = new Random(seed);
        Page old = RandomPages.filled(random, uniform);
        Page changed = RandomPages.copy(old);
        ItemMoves moves = new ItemMoves();
        changed.recordMoves(moves);
        for (int round = random.nextInt(3); round >= 0; round--) {
            RandomPages.dropSome(random, changed);
            new PageCompactor().compact(changed);
        }
        // Spoils the sources and the targets of some moves.
        for (int i = random.nextInt(30); i > 0; i--) {
            changed.putU8(Page.HEADER_BYTES + random.nextInt(Page.BYTES - Page.HEADER_BYTES), random.nextInt());
        }
        PageDelta delta = new PageDelta();
        delta.addChange(7, RandomPages.copy(old), changed, moves, PageChecksum.hash(changed));

        Page torn = RandomPages.copy(old);
        for (int sector = 0; sector < 16; sector++) {
            if ((newSectors >> sector & 1) != 0) {
                MemorySegment.copy(changed.bytes(), 512L * sector, torn.bytes(), 512L * sector, 512);
            }
        }
        PageDelta.Entry entry = new PageDelta.Entry(delta.bytes(), 0);
        assertThat(entry.applyTo(torn)).isTrue();
        assertThat(torn.hasSameBytes(changed)).isTrue();
        assertThat(entry.block()).isEqualTo(7);
        assertThat(entry.end()).isEqualTo(delta.length());
    }

    @Property(tries = 20, seed = "7")
    void anImageNeedsNothingOfTheOldPageAndADeltaNoticesAStranger(@ForAll long seed) {
        Random random = new Random(seed);
        Page page = RandomPages.filled(random, false);
        PageDelta delta = new PageDelta();
        delta.addImage(1, page, PageChecksum.hash(page));
        delta.addChange(2, RandomPages.copy(page), page, new ItemMoves(), PageChecksum.hash(page));

        PageDelta.Entry image = new PageDelta.Entry(delta.bytes(), 0);
        Page target = RandomPages.noise(random);
        assertThat(image.applyTo(target)).isTrue();
        assertThat(target.hasSameBytes(page)).isTrue();
        assertThat(new PageDelta.Entry(delta.bytes(), image.end()).applyTo(RandomPages.noise(random)))
                .isFalse();
    }
}
