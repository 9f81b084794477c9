package io.coldvac.service.experiment;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.format.Tid;
import io.coldvac.engine.tid.BitmapTidStore;
import io.coldvac.engine.tid.DeadTidStore;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class BaselineStoresTest {
    @Property(seed = "5", tries = 40)
    void theBaselinesAnswerAsTheEnginesStoreDoes(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int blocks = 1 + random.nextInt(1 << random.nextInt(1, 19));
        DeadTidStore ours = new BitmapTidStore(blocks);
        List<DeadTidStore> stores = List.of(
                ours, new RadixTidStore(blocks, new LongAdder()), new SingleLookups(new BitmapTidStore(blocks)));
        List<DeadTidStore.Writer> writers =
                stores.stream().map(DeadTidStore::writer).toList();
        int[] present = random.ints(200, 0, blocks).distinct().sorted().toArray();
        for (int block : present) {
            long[] offsets = new long[DeadTidStore.OFFSET_WORDS];
            offsets[random.nextInt(offsets.length)] = random.nextLong() | 2;
            writers.forEach(writer -> writer.add(block, offsets));
        }
        writers.forEach(DeadTidStore.Writer::flush);
        long[] tids = LongStream.generate(() -> random.nextInt(10) == 0
                        ? random.nextLong() >>> 16
                        : Tid.of(present[random.nextInt(present.length)], random.nextInt(400)))
                .limit(1000)
                .toArray();
        long[] expected = new long[Math.ceilDiv(tids.length, Long.SIZE)];
        int dead = ours.reader().lookup(tids, tids.length, expected);

        for (DeadTidStore store : stores) {
            long[] found = new long[Math.ceilDiv(tids.length, Long.SIZE)];
            assertThat(store.reader().lookup(tids, tids.length, found)).isEqualTo(dead);
            assertThat(found).isEqualTo(expected);
            assertThat(IntStream.range(0, blocks).filter(store::hasBlock).toArray())
                    .isEqualTo(present);
            assertThat(offsets(store, present[0])).isEqualTo(offsets(ours, present[0]));
        }
    }

    private static long[] offsets(DeadTidStore store, int block) {
        long[] offsets = new long[DeadTidStore.OFFSET_WORDS];
        store.offsets(block, offsets);
        return offsets;
    }
}
