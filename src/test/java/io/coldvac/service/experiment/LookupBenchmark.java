package io.coldvac.service.experiment;

import io.coldvac.engine.format.Tid;
import io.coldvac.engine.tid.BitmapTidStore;
import io.coldvac.engine.tid.DeadTidStore;
import io.coldvac.engine.tid.DeadTids;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Nanoseconds for one TID lookup, away from all I/O. docs/development.md has the command. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(1)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
public class LookupBenchmark {
    private static final int BLOCKS = 100_000;
    private static final int ROWS_PER_BLOCK = 226;
    /** What a full btree leaf of integers holds. */
    private static final int BATCH = 366;

    private static final int BATCHES = 4096;

    @Param({"bitmap", "radix"})
    public String store;

    @Param({"ordered", "random"})
    public String keys;

    @Param({"true", "false"})
    public boolean batched;

    private final long[][] leaves = new long[BATCHES][BATCH];
    private final long[] dead = new long[Math.ceilDiv(BATCH, Long.SIZE)];
    private DeadTids reader;
    private int next;

    @Setup
    public void fill() {
        SplittableRandom random = new SplittableRandom(1);
        DeadTidStore tids =
                store.equals("radix") ? new RadixTidStore(BLOCKS, new LongAdder()) : new BitmapTidStore(BLOCKS);
        DeadTidStore.Writer writer = tids.writer();
        for (int block = 0; block < BLOCKS; block++) {
            long[] offsets = new long[DeadTidStore.OFFSET_WORDS];
            random.ints(ROWS_PER_BLOCK / 3, 1, ROWS_PER_BLOCK + 1)
                    .forEach(offset -> offsets[offset >>> 6] |= 1L << offset);
            writer.add(block, offsets);
        }
        writer.flush();
        reader = (batched ? tids : new SingleLookups(tids)).reader();
        for (int i = 0; i < BATCHES * BATCH; i++) {
            int row = keys.equals("random") ? random.nextInt(BLOCKS * ROWS_PER_BLOCK) : i;
            leaves[i / BATCH][i % BATCH] = Tid.of(row / ROWS_PER_BLOCK, 1 + row % ROWS_PER_BLOCK);
        }
    }

    @Benchmark
    @OperationsPerInvocation(BATCH)
    public int lookup() {
        next = (next + 1) % BATCHES;
        return reader.lookup(leaves[next], BATCH, dead);
    }
}
