package io.coldvac.engine.tid;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.format.HeapTuple;
import io.coldvac.engine.format.Tid;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class BitmapTidStoreTest {
    /** Each has a loop of its own. */
    enum Order {
        RANDOM,
        SORTED,
        CONSECUTIVE
    }

    @Property(tries = 180, seed = "8")
    void answersAsASetDoesAndStaysWithinItsStatedSize(@ForAll long seed, @ForAll boolean dense, @ForAll Order order) {
        Random random = new Random(seed);
        int blocks = 1 + random.nextInt(400);
        DeadTidStore store = new BitmapTidStore(blocks);
        Set<Long> expected = new HashSet<>();
        DeadTidStore.Writer writer = store.writer();
        int end = 1 + random.nextInt(blocks);
        for (int block = random.nextInt(end);
                block < end;
                block += 1 + random.nextInt(dense || random.nextBoolean() ? 2 : 90)) {
            long[] offsets = new long[DeadTidStore.OFFSET_WORDS];
            int highest = 1 + random.nextInt(HeapTuple.MAX_PER_PAGE);
            for (int i = random.nextInt(100); i >= 0; i--) {
                int offset = 1 + random.nextInt(highest);
                offsets[offset >> 6] |= 1L << offset;
                expected.add(Tid.of(block, offset));
            }
            writer.add(block, offsets);
        }
        writer.flush();

        LongStream present = expected.stream().mapToLong(Long::longValue);
        LongStream others = LongStream.generate(() -> random.nextInt(9) == 0
                ? random.nextLong() >>> 17
                : Tid.of(random.nextInt(blocks + 70), random.nextInt(400)));
        long[] tids = (switch (order) {
                    case RANDOM -> LongStream.concat(present, others.limit(3000));
                    case SORTED -> LongStream.concat(present, others.limit(300)).sorted();
                    case CONSECUTIVE ->
                        others.limit(30).flatMap(tid -> LongStream.range(tid, tid + 1 + random.nextInt(300)));
                })
                .toArray();
        long[] dead = new long[Math.ceilDiv(tids.length, Long.SIZE)];
        Arrays.fill(dead, -1);
        DeadTids reader = store.reader();
        int found = reader.lookup(tids, tids.length, dead);
        BitSet answers = BitSet.valueOf(dead);
        assertThat(answers.cardinality()).isEqualTo(found);
        for (int i = 0; i < tids.length; i++) {
            assertThat(answers.get(i)).isEqualTo(expected.contains(tids[i])).isEqualTo(reader.contains(tids[i]));
        }
        assertThat((long) found)
                .isEqualTo(LongStream.of(tids).filter(expected::contains).count());
        assertThat(store.bytes())
                .isBetween(1L, (long) store.maxBytesPerGroup() * Math.ceilDiv(blocks, DeadTidStore.GROUP_BLOCKS));
    }
}
