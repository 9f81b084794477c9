package io.coldvac.engine.shrink.plan;

import io.coldvac.engine.catalog.Index;
import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.catalog.column.Column;
import io.coldvac.engine.index.RewriteStats;
import java.util.List;

/** What shrinking one table comes to. All of it is known before anything is written. */
public final class ShrinkPlan {
    /** A move rewrites everything, so it has to win at least this share of the heap, or the next of an index. */
    private static final double LEAST_HEAP_GAIN = 0.01;

    private static final double LEAST_INDEX_GAIN = 0.1;

    /** One index, as it is and as it will be. */
    public record IndexSize(Index index, boolean holdsTids, int oldBlocks, RewriteStats stats) {
        private boolean gains() {
            return holdsTids && oldBlocks - stats.blocks() > Math.max(1, LEAST_INDEX_GAIN * oldBlocks);
        }
    }

    public final Table table;
    public final RowMap map;
    public final List<Column> columns;
    public final List<IndexPlan> indexPlans;
    private final List<IndexSize> indexes;
    private final RowSurvey survey;

    public ShrinkPlan(
            Table table,
            RowMap map,
            RowSurvey survey,
            List<Column> columns,
            List<IndexPlan> indexPlans,
            List<IndexSize> indexes) {
        this.table = table;
        this.map = map;
        this.survey = survey;
        this.columns = columns;
        this.indexPlans = indexPlans;
        this.indexes = indexes;
    }

    /** The TOAST table is about to lose the values of dropped columns, so no pointer to one may stay behind. */
    public boolean isWorthIt() {
        return heapGains(map) || indexes.stream().anyMatch(IndexSize::gains) || survey.dropsToastValues();
    }

    public static boolean heapGains(RowMap map) {
        return map.oldBlocks() - map.newBlocks() > LEAST_HEAP_GAIN * map.oldBlocks();
    }

    /** Of the heap and its indexes together. */
    public long allOldBlocks() {
        return oldBlocks() + indexes.stream().mapToLong(IndexSize::oldBlocks).sum();
    }

    public int oldBlocks() {
        return map.oldBlocks();
    }

    public int newBlocks() {
        return map.newBlocks();
    }

    /** In the order of the table's indexes. */
    public List<IndexSize> indexes() {
        return indexes;
    }

    public HeapCensus census() {
        return survey.census();
    }

    public int workersLaunched() {
        return survey.workersLaunched();
    }

    /** The free space map's category of a new page. */
    public int freeSpace(int block) {
        return map.freeSpace()[block] & 0xFF;
    }

    public long mapBytes() {
        return map.bytes();
    }

    public RowSurvey survey() {
        return survey;
    }
}
