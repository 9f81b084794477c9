package io.coldvac.service.job;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.coldvac.engine.vacuum.TableProgress;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One table that is being vacuumed, under the column names of {@code pg_stat_progress_vacuum}. */
public record ProgressRow(
        @JsonProperty("job_id") String jobId,
        String image,
        long datid,
        String datname,
        long relid,
        String relname,
        @Schema(example = "scanning heap") String phase,
        @JsonProperty("heap_blks_total") long heapBlksTotal,
        @JsonProperty("heap_blks_scanned") long heapBlksScanned,
        @JsonProperty("heap_blks_vacuumed") long heapBlksVacuumed,
        @JsonProperty("index_vacuum_count") int indexVacuumCount,
        @JsonProperty("max_dead_tuple_bytes") long maxDeadTupleBytes,
        @JsonProperty("dead_tuple_bytes") long deadTupleBytes,
        @JsonProperty("num_dead_item_ids") long numDeadItemIds,
        @JsonProperty("indexes_total") int indexesTotal,
        @JsonProperty("indexes_processed") int indexesProcessed,

        @JsonProperty("delay_time") @Schema(description = "Milliseconds slept in the throttle")
        double delayTime,

        @Schema(allowableValues = {"normal", "aggressive", "failsafe", "full"})
        String mode,

        @JsonProperty("started_by") String startedBy,
        List<IndexBlocks> indexes,
        List<WorkerBlocks> workers,
        double percent,
        @JsonProperty("eta_seconds") @Nullable Double etaSeconds) {

    /** One index in the current round. */
    public record IndexBlocks(
            String name,
            @JsonProperty("blocks_total") long blocksTotal,
            @JsonProperty("blocks_done") long blocksDone) {}

    /** One thread that is at work on the table now. */
    public record WorkerBlocks(
            int worker,
            String relation,
            @JsonProperty("blocks_done") long blocksDone) {}

    static ProgressRow of(Job job, TableProgress table) {
        return new ProgressRow(
                job.id(),
                job.image(),
                table.datid(),
                table.datname(),
                table.relid(),
                table.relname(),
                table.phase().label(),
                table.heapBlksTotal(),
                table.heapBlksScanned(),
                table.heapBlksVacuumed(),
                table.indexVacuumCount(),
                table.maxDeadTupleBytes(),
                table.deadTupleBytes(),
                table.numDeadItemIds(),
                table.indexesTotal(),
                table.indexesProcessed(),
                table.delayTimeMillis(),
                table.mode(),
                job.startedBy(),
                table.indexes().stream()
                        .map(index -> new IndexBlocks(index.name(), index.blocksTotal(), index.blocksDone()))
                        .toList(),
                table.workers().stream()
                        .map(worker -> new WorkerBlocks(worker.worker(), worker.relation(), worker.blocksDone()))
                        .toList(),
                table.percent(),
                table.etaSeconds());
    }
}
