package io.coldvac.bench;

import static io.coldvac.bench.Figures.megabytes;
import static io.coldvac.bench.Figures.percent;
import static io.coldvac.bench.Figures.seconds;
import static io.coldvac.bench.Figures.times;
import static io.coldvac.engine.vacuum.Phase.SCANNING_HEAP;
import static io.coldvac.engine.vacuum.Phase.VACUUMING_INDEXES;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.vacuum.Phase;
import io.coldvac.engine.work.IoSummary;
import io.coldvac.engine.work.ThrottleLimits;
import io.coldvac.service.experiment.Measurement;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** coldvac against itself, with one thing changed. */
final class DesignSuites {
    /** The throttle suite sets its limits so that a run takes about this long, at full scale. */
    private static final double THROTTLED_SECONDS = 10;

    private DesignSuites() {}

    static Figures threads(Bench bench) throws IOException {
        Figures figures = new Figures(
                "Threads against one thread",
                "Workload",
                "Threads",
                "Heap scan",
                "Speed-up",
                "Index vacuum",
                "Speed-up",
                "Whole",
                "Speed-up");
        int[] threads = IntStream.iterate(1, n -> n <= Math.max(2, Bench.CORES), n -> 2 * n)
                .toArray();
        bench.forEach(List.of(Workload.SCAN_0, Workload.SCAN_1, Workload.SCAN_4), fixture -> {
            List<Measurement> runs = fixture.compare(IntStream.of(threads)
                    .<Map<String, ?>>mapToObj(n -> Map.of("parallel", n - 1))
                    .toList());
            Measurement one = runs.getFirst();
            String name = fixture.workload().name();
            for (int i = 0; i < threads.length; i++) {
                Measurement run = runs.get(i);
                boolean indexed = run.indexRounds() > 0;
                double whole = one.totalMillis() / run.totalMillis();
                figures.row(
                        name,
                        String.valueOf(threads[i]),
                        seconds(run.millisIn(SCANNING_HEAP)),
                        times(speedUp(one, run, SCANNING_HEAP)),
                        indexed ? seconds(run.millisIn(VACUUMING_INDEXES)) : "",
                        indexed ? times(speedUp(one, run, VACUUMING_INDEXES)) : "",
                        seconds(run.totalMillis()),
                        i == 0 ? times(whole) : figures.bar(name + ", " + threads[i] + " threads", whole));
            }
        });
        return figures;
    }

    static Figures chunks(Bench bench) throws IOException {
        Figures figures = new Figures("Chunk size, on scan-0-index", "chunkBlocks", "Heap scan", "Against one thread");
        List<Integer> sizes = List.of(64, 1024, 32_768, 0);
        bench.with(Workload.SCAN_0, fixture -> {
            List<Map<String, ?>> variants = new ArrayList<>(List.of(Map.of("parallel", 0)));
            sizes.forEach(size -> variants.add(Map.of("chunkBlocks", size)));
            List<Measurement> runs = fixture.compare(variants);
            for (int i = 0; i < sizes.size(); i++) {
                String label = sizes.get(i) == 0 ? "default" : sizes.get(i).toString();
                Measurement run = runs.get(i + 1);
                figures.row(
                        label,
                        seconds(run.millisIn(SCANNING_HEAP)),
                        figures.bar(label, speedUp(runs.getFirst(), run, SCANNING_HEAP)));
            }
        });
        return figures;
    }

    static Figures tidStore(Bench bench) throws IOException {
        Figures figures = new Figures(
                "TID stores, on scan-1-index", "tidStore", "Heap scan", "Lock waits", "Index vacuum", "Whole", "Size");
        List<String> stores = List.of("radix", "bitmap");
        bench.with(Workload.SCAN_1, fixture -> {
            List<Measurement> runs = fixture.compare(stores.stream()
                    .<Map<String, ?>>map(store -> Map.of("tidStore", store))
                    .toList());
            for (int i = 0; i < stores.size(); i++) {
                Measurement run = runs.get(i);
                figures.row(
                        stores.get(i),
                        seconds(run.millisIn(SCANNING_HEAP)),
                        seconds(run.lockWaitMillis()),
                        seconds(run.millisIn(VACUUMING_INDEXES)),
                        seconds(run.totalMillis()),
                        megabytes((double) run.maxDeadTupleBytes()));
            }
        });
        return figures;
    }

    static Figures lookup(Bench bench) throws IOException {
        Figures figures = new Figures(
                "Index vacuum with batched against single lookups",
                "Workload",
                "Single",
                "Batched",
                "Time",
                "Speed-up");
        bench.forEach(Workload.LOOKUPS, fixture -> {
            List<Measurement> runs =
                    fixture.compare(List.of(Map.of("batchLookup", false), Map.of("batchLookup", true)));
            double gain = speedUp(runs.getFirst(), runs.getLast(), VACUUMING_INDEXES);
            figures.row(
                    fixture.workload().name(),
                    seconds(runs.getFirst().millisIn(VACUUMING_INDEXES)),
                    seconds(runs.getLast().millisIn(VACUUMING_INDEXES)),
                    percent(1 / gain),
                    figures.bar(fixture.workload().name(), gain));
        });
        return figures;
    }

    static Figures streaming(Bench bench) throws IOException {
        Figures figures = new Figures(
                "Streaming against one-block synchronous reads, with 5 ms added to each I/O",
                "Workload",
                "Index, synchronous",
                "Index, streaming",
                "Speed-up",
                "Whole, synchronous",
                "Whole, streaming",
                "Speed-up");
        // Small, since the synchronous side takes 5 ms for every block.
        List<Workload> workloads = Stream.of(Workload.GIN, Workload.BLOOM, Workload.HASH)
                .map(workload -> workload.scaled(0.05))
                .toList();
        bench.forEach(workloads, fixture -> {
            List<Measurement> runs = fixture.compare(List.of(
                    Map.of("ioLatency", "5ms", "parallel", 0, "ioConcurrency", 0, "ioCombineLimit", "8kB"),
                    Map.of("ioLatency", "5ms", "parallel", 0)));
            Measurement before = runs.getFirst();
            Measurement after = runs.getLast();
            figures.row(
                    fixture.workload().name(),
                    seconds(indexMillis(before)),
                    seconds(indexMillis(after)),
                    figures.bar(fixture.workload().name(), indexMillis(before) / indexMillis(after)),
                    seconds(before.totalMillis()),
                    seconds(after.totalMillis()),
                    times(before.totalMillis() / after.totalMillis()));
        });
        return figures;
    }

    static Figures journal(Bench bench) throws IOException {
        Figures figures = new Figures(
                "Journal bytes against the pages that they protect", "Workload", "Pages written", "Journal", "Share");
        List<Workload> workloads =
                List.of(Workload.SCAN_0, Workload.SCAN_1, Workload.LOOKUPS.getLast(), Workload.GIN, Workload.WIDE);
        bench.forEach(workloads, fixture -> {
            IoSummary io = fixture.warmUp(Map.of("wal", "none")).io();
            figures.row(
                    fixture.workload().name(),
                    megabytes((double) io.bytesWritten()),
                    megabytes((double) io.journalBytes()),
                    percent((double) io.journalBytes() / (double) io.bytesWritten()));
        });
        return figures;
    }

    /** The rates come from the job's I/O counters and its whole time, not from the throttle's own books. */
    static Figures throttle(Bench bench) throws IOException {
        Figures figures = new Figures(
                "Measured rate against the limit, on scan-1-index",
                "Option",
                "Limit",
                "Measured",
                "Of the limit",
                "Time");
        double duration =
                Math.max(1, THROTTLED_SECONDS * Math.min(1, bench.settings().scale()));
        bench.with(Workload.SCAN_1, fixture -> {
            IoSummary work = fixture.warmUp(Map.of()).io();
            long bytesPerSecond = Math.max(1 << 20, (long) (bytes(work) / duration));
            Measurement byBytes = fixture.vacuum(Map.of("maxBytesPerSecond", bytesPerSecond));
            double byteRate = bytes(byBytes.io()) / byBytes.totalMillis() * 1000;
            figures.row(
                    "maxBytesPerSecond",
                    megabytes((double) bytesPerSecond) + "/s",
                    megabytes(byteRate) + "/s",
                    percent(byteRate / (double) bytesPerSecond),
                    seconds(byBytes.totalMillis()));
            int costLimit = Math.clamp((long) (cost(work) / duration / 100), 1, 10_000);
            Measurement byCost = fixture.vacuum(Map.of("costDelay", "10ms", "costLimit", costLimit));
            double costRate = cost(byCost.io()) / byCost.totalMillis() * 10;
            figures.row(
                    "costLimit",
                    costLimit + " per 10 ms",
                    String.format(Locale.ROOT, "%.1f per 10 ms", costRate),
                    percent(costRate / costLimit),
                    seconds(byCost.totalMillis()));
        });
        return figures;
    }

    private static double bytes(IoSummary io) {
        return (double) (io.bytesRead() + io.bytesWritten());
    }

    private static double cost(IoSummary io) {
        return ThrottleLimits.cost(io.bytesRead() / Page.BYTES, io.bytesWritten() / Page.BYTES);
    }

    private static double indexMillis(Measurement run) {
        return run.millisIn(VACUUMING_INDEXES) + run.millisIn(Phase.CLEANING_UP_INDEXES);
    }

    private static double speedUp(Measurement before, Measurement after, Phase phase) {
        return before.millisIn(phase) / after.millisIn(phase);
    }
}
