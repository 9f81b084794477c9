package io.coldvac.engine.log;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.edit.PageCompactor;
import io.coldvac.engine.edit.PageItems;
import io.coldvac.engine.edit.PageWatch;
import io.coldvac.engine.format.Bytes;
import io.coldvac.engine.format.LinePointer;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.kernel.PageChecksum;
import io.coldvac.testing.RandomPages;
import java.lang.foreign.MemorySegment;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class PageDeltaTest {
    @Property(tries = 1500, seed = "6")
    void aDeltaMendsAPageTornAtAnySectors(@ForAll long seed, @ForAll boolean uniform, @ForAll short newSectors) {
        Random random = new Random(seed);
        Page old = RandomPages.filled(random, uniform);
        Page changed = RandomPages.copy(old);
        PageDelta delta = new PageDelta();
        DeltaWriter writer = new DeltaWriter(delta);
        PageCompactor compactor = new PageCompactor();
        compactor.watch.start(changed);
        if (uniform && random.nextBoolean()) {
            fillSomeHoles(random, changed, compactor.watch);
        }
        for (int round = random.nextInt(4); round > 0; round--) {
            RandomPages.dropSome(random, changed);
            compactor.compact(changed);
        }
        // Spoils the sources and the targets of some moves.
        for (int i = random.nextBoolean() ? 0 : random.nextInt(30); i > 0; i--) {
            changed.putU8(Page.HEADER_BYTES + random.nextInt(Page.BYTES - Page.HEADER_BYTES), random.nextInt());
        }
        boolean checksums = random.nextBoolean();
        writer.addChange(7, changed, compactor.watch, checksums);
        assertThat(changed.checksum()).isEqualTo(checksums ? PageChecksum.compute(changed, 7) : old.checksum());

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

    /** Drops some of the first items, and moves as many of the last ones into their places. */
    private static void fillSomeHoles(Random random, Page page, PageWatch watch) {
        int last = page.maxOffset();
        PageItems items = new PageItems(Page.MAX_LINE_POINTERS, watch);
        items.load(page);
        int room = Bytes.align(LinePointer.length(items.linePointers[0]));
        int[] dropped =
                IntStream.range(0, last / 2).filter(_ -> random.nextBoolean()).toArray();
        int[] holes = IntStream.of(dropped)
                .map(i -> LinePointer.offset(items.linePointers[i]))
                .toArray();
        int[] strays = IntStream.range(last - dropped.length, last).toArray();
        IntStream.of(dropped).forEach(i -> items.linePointers[i] = LinePointer.UNUSED);
        Page old = RandomPages.copy(page);
        items.fillHoles(page, strays, holes, holes.length, room, page.upper() + holes.length * room);
        items.storeLinePointers(page, last);
        for (int stray : strays) {
            assertThat(page.bytes()
                            .asSlice(page.item(stray + 1, 1), room)
                            .mismatch(old.bytes().asSlice(old.item(stray + 1, 1), room)))
                    .isEqualTo(-1);
        }
    }

    @Property(tries = 20, seed = "7")
    void anImageNeedsNothingOfTheOldPageAndADeltaNoticesAStranger(@ForAll long seed) {
        Random random = new Random(seed);
        Page page = RandomPages.filled(random, false);
        PageDelta delta = new PageDelta();
        DeltaWriter writer = new DeltaWriter(delta);
        writer.addWhole(1, page, false);
        PageWatch watch = new PageWatch();
        watch.start(page);
        writer.addChange(2, page, watch, false);

        PageDelta.Entry image = new PageDelta.Entry(delta.bytes(), 0);
        Page target = RandomPages.noise(random);
        assertThat(image.applyTo(target)).isTrue();
        assertThat(target.hasSameBytes(page)).isTrue();
        assertThat(new PageDelta.Entry(delta.bytes(), image.end()).applyTo(RandomPages.noise(random)))
                .isFalse();
    }
}
