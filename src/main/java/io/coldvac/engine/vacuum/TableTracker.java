package io.coldvac.engine.vacuum;

import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.heap.Round;
import io.coldvac.engine.page.Fork;
import io.coldvac.engine.shrink.plan.ShrinkProgress;
import io.coldvac.engine.work.Gauge;
import io.coldvac.engine.work.IoCounters;
import io.coldvac.engine.work.Roster;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The progress and the phase times of one table. Workers report to it once for each run of pages. */
final class TableTracker implements ShrinkProgress {
    static final String FULL_MODE = "full";

    /** The rough shares of a table's time, for each block of what the phase passes over. */
    private static final double SCAN_COST = 0.5;

    private static final double INDEX_COST = 1;
    private static final double HEAP_VACUUM_COST = 1;

    private record Worker(String relation, long blocks) {}

    private final Table table;
    private final long weight;
    private final IoCounters io;
    private final Roster roster;
    private final Gauge gauge;
    private final double delayAtStart;
    private final Map<Phase, Long> phaseNanos = new EnumMap<>(Phase.class);
    private final Map<Roster.Shift, Worker> workers = new LinkedHashMap<>();
    private Phase phase = Phase.INITIALIZING;
    private long phaseBegan = System.nanoTime();
    private String mode = "normal";
    private long heapBlocks;
    private long scanned;
    private long vacuumed;
    private long roundStart;
    private long maxDeadTupleBytes;
    private int rounds;
    private int indexPasses = 2;
    private boolean inGroup;

    /** The share that went into a plan for a shrink before the table was vacuumed after all. */
    private double spent;

    private @Nullable Round round;
    private List<String> indexNames = List.of();
    private long[] indexBlocks = new long[0];
    private long[] indexBlocksDone = new long[0];

    TableTracker(Table table, long weight, JobControl control) {
        this.table = table;
        this.weight = weight;
        this.io = control.io();
        this.roster = control.roster();
        this.gauge = control.newGauge();
        this.delayAtStart = io.summary().delayMillis();
    }

    long weight() {
        return weight;
    }

    synchronized void describe(String newMode, int blocks, long workMemBytes, List<Fork> indexes) {
        spent = fraction();
        scanned = 0;
        enter(Phase.INITIALIZING);
        mode = newMode;
        heapBlocks = blocks;
        maxDeadTupleBytes = workMemBytes;
        indexNames = new ArrayList<>();
        indexBlocks = new long[indexes.size()];
        for (int i = 0; i < indexBlocks.length; i++) {
            indexNames.add(indexes.get(i).relation().name());
            indexBlocks[i] = indexes.get(i).blocks();
        }
        indexBlocksDone = new long[indexBlocks.length];
    }

    synchronized void enter(Phase next) {
        long now = System.nanoTime();
        phaseNanos.merge(phase, now - phaseBegan, Long::sum);
        phaseBegan = now;
        if (next != phase) {
            workers.clear();
            credit(table.file().name(), 0);
        }
        phase = next;
    }

    @Override
    public synchronized void enter(Step step) {
        enter(
                switch (step) {
                    case SCANNING_HEAP -> Phase.SCANNING_HEAP;
                    case MEASURING_INDEXES -> Phase.MEASURING_INDEXES;
                    case MOVING_ROWS -> Phase.MOVING_ROWS;
                    case REWRITING_INDEXES -> Phase.REWRITING_INDEXES;
                });
        Arrays.fill(indexBlocksDone, 0);
    }

    @Override
    public synchronized void indexPasses(int passes) {
        indexPasses = passes;
    }

    /** From here on the table is shrunk with other small ones, and ends when they do. */
    synchronized void joinGroup() {
        inGroup = true;
    }

    synchronized boolean isInGroup() {
        return inGroup;
    }

    synchronized boolean waitsForGroup() {
        return inGroup && phase == Phase.MEASURING_INDEXES;
    }

    synchronized void beginRound(Round next) {
        round = next;
        roundStart = next.firstBlock();
        Arrays.fill(indexBlocksDone, 0);
    }

    synchronized void countIndexRound() {
        rounds++;
    }

    synchronized int indexRounds() {
        return rounds;
    }

    @Override
    public synchronized void scanned(int blocks) {
        scanned += blocks;
        credit(table.file().name(), blocks);
    }

    synchronized void vacuumed(int blocks) {
        vacuumed += blocks;
        credit(table.file().name(), blocks);
    }

    @Override
    public void moved(int blocks) {
        vacuumed(blocks);
    }

    @Override
    public synchronized void indexed(int index, int blocks) {
        indexBlocksDone[index] = Math.min(indexBlocks[index], indexBlocksDone[index] + blocks);
        credit(indexNames.get(index), blocks);
    }

    private void credit(String relation, int blocks) {
        Roster.Shift shift = roster.current();
        if (shift != null) {
            workers.merge(
                    shift, new Worker(relation, blocks), (old, more) -> new Worker(relation, old.blocks() + blocks));
        }
    }

    /** It never falls. */
    synchronized double fraction() {
        return gauge.raiseTo(spent + (1 - spent) * (mode.equals(FULL_MODE) ? shrinkFraction() : vacuumFraction()));
    }

    void forgetRate() {
        gauge.forgetRate();
    }

    /** A shrink passes over the heap twice, and once or twice over the indexes. */
    private double shrinkFraction() {
        double indexTotal = LongStream.of(indexBlocks).sum();
        double measured = phase.compareTo(Phase.MOVING_ROWS) >= 0 ? indexTotal : 0;
        double done = SCAN_COST * scanned
                + HEAP_VACUUM_COST * (phase == Phase.REWRITING_INDEXES ? heapBlocks : vacuumed)
                + INDEX_COST * (measured + LongStream.of(indexBlocksDone).sum());
        return done / Math.max(1, (SCAN_COST + HEAP_VACUUM_COST) * heapBlocks + indexPasses * INDEX_COST * indexTotal);
    }

    /** Each round's index pass counts by the share of the heap that it covers. */
    private double vacuumFraction() {
        if (heapBlocks == 0 || phase.compareTo(Phase.CLEANING_UP_INDEXES) >= 0) {
            return phase == Phase.INITIALIZING ? 0 : 1;
        }
        if (round == null) {
            return (double) scanned / heapBlocks;
        }
        double indexTotal = LongStream.of(indexBlocks).sum();
        double indexDone = (roundStart * indexTotal
                        + (scanned - roundStart)
                                * (double) LongStream.of(indexBlocksDone).sum())
                / heapBlocks;
        double done = SCAN_COST * scanned + INDEX_COST * indexDone + HEAP_VACUUM_COST * vacuumed;
        return Math.min(1, done / ((SCAN_COST + HEAP_VACUUM_COST) * heapBlocks + INDEX_COST * indexTotal));
    }

    /** The job's delay while this table was at work; tables side by side share one throttle. */
    double delayMillis() {
        return io.summary().delayMillis() - delayAtStart;
    }

    synchronized Map<String, Double> phaseMillis() {
        enter(phase);
        Map<String, Double> millis = new LinkedHashMap<>();
        for (Phase each : Phase.values()) {
            if (Phase.OF_VACUUM.contains(each) || phaseNanos.containsKey(each)) {
                millis.put(each.label(), phaseNanos.getOrDefault(each, 0L) / 1000 / 1e3);
            }
        }
        return Collections.unmodifiableMap(millis);
    }

    synchronized TableProgress snapshot(Set<Roster.Shift> atWork) {
        List<TableProgress.IndexProgress> indexes = new ArrayList<>();
        int processed = 0;
        for (int i = 0; i < indexBlocks.length; i++) {
            indexes.add(new TableProgress.IndexProgress(indexNames.get(i), indexBlocks[i], indexBlocksDone[i]));
            processed += indexBlocksDone[i] == indexBlocks[i] ? 1 : 0;
        }
        List<TableProgress.WorkerProgress> crew = new ArrayList<>();
        workers.forEach((shift, worker) -> {
            if (atWork.contains(shift)) {
                crew.add(new TableProgress.WorkerProgress(crew.size(), worker.relation(), worker.blocks()));
            }
        });
        return new TableProgress(
                Integer.toUnsignedLong(table.database().oid()),
                table.database().name(),
                Integer.toUnsignedLong(table.oid()),
                table.qualifiedName(),
                phase,
                heapBlocks,
                scanned,
                vacuumed,
                rounds,
                maxDeadTupleBytes,
                round == null ? 0 : round.store().bytes(),
                round == null ? 0 : round.items(),
                indexes.size(),
                processed,
                delayMillis(),
                mode,
                indexes,
                crew,
                100 * fraction(),
                gauge.etaSeconds());
    }
}
