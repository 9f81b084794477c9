package io.coldvac.engine.options;

import java.util.List;
import java.util.Map;

/** Every option of a job. */
public final class Options {
    /** PostgreSQL's own limit on parallel workers. */
    public static final int MAX_WORKERS = 1024;

    private static final ValueType WORKERS = ValueTypes.integer(0, MAX_WORKERS);

    public static final Setting FULL = new Setting(
            "full",
            ValueTypes.SWITCH,
            "Shrink tables and indexes in place, as VACUUM FULL would. It implies freeze, and a logged table needs wal"
                    + " none unless wal_level is minimal. Default: false.");
    public static final Setting FREEZE =
            new Setting("freeze", ValueTypes.SWITCH, "Freeze every tuple that can be frozen. Default: false.");
    public static final Setting ANALYZE = new Setting(
            "analyze",
            ValueTypes.SWITCH,
            "Then have PostgreSQL gather planner statistics, merge GIN pending lists and summarize BRIN ranges. This runs"
                    + " the cluster's own functions. Default: false.");
    public static final Setting TRUNCATE = new Setting(
            "truncate",
            ValueTypes.SWITCH,
            "Cut empty pages off the end of the table. Default: the table's vacuum_truncate, else true.",
            "vacuum_truncate");
    public static final Setting DISABLE_PAGE_SKIPPING = new Setting(
            "disablePageSkipping",
            ValueTypes.SWITCH,
            "Scan every page, whatever the visibility map says. Default: false.");
    public static final Setting PROCESS_TOAST =
            new Setting("processToast", ValueTypes.SWITCH, "Vacuum each table's TOAST table too. Default: true.");
    public static final Setting INDEX_CLEANUP = new Setting(
            "indexCleanup",
            ValueTypes.oneOf("auto", "on", "off"),
            "Whether to vacuum the indexes. Default: the table's vacuum_index_cleanup, else auto.",
            "vacuum_index_cleanup");
    public static final Setting PARALLEL = new Setting(
            "parallel",
            WORKERS,
            "Workers beside the leader; 0 is serial. Default: from the cores and the worker budget.",
            "parallel_workers",
            "max_parallel_maintenance_workers");
    public static final Setting TABLE_PARALLEL = new Setting(
            "tableParallel",
            new TableWorkers(WORKERS),
            "A cap on parallel for single tables, by SQL name; 0 is serial. Default: the table's parallel_workers.");
    public static final Setting HEAP_VACUUM_WORKERS = new Setting(
            "heapVacuumWorkers", WORKERS, "Workers beside the leader in the phase \"vacuuming heap\". Default: 0.");
    public static final Setting MAINTENANCE_WORK_MEM = new Setting(
            "maintenanceWorkMem",
            Measure.size("kB", "64kB", "2TB"),
            "The limit of the dead-TID store. Default: 1GB.",
            "autovacuum_work_mem");
    public static final Setting CHUNK_BLOCKS = new Setting(
            "chunkBlocks",
            ValueTypes.integer(0, 1 << 24),
            "Blocks that a worker claims at once. Default: 0, which picks from the relation's size.");
    public static final Setting IO_CONCURRENCY = new Setting(
            "ioConcurrency",
            ValueTypes.integer(0, 1000),
            "Most reads in flight for one relation; 0 and 1 read synchronously. Default: 16.",
            "maintenance_io_concurrency",
            "effective_io_concurrency");
    public static final Setting IO_COMBINE_LIMIT = new Setting(
            "ioCombineLimit",
            Measure.blocks("8kB", "1MB"),
            "The largest single read. Default: 512kB, which is also the most that is used.");
    public static final Setting BUFFER_USAGE_LIMIT = new Setting(
            "bufferUsageLimit",
            Measure.size("kB", "128kB", "16GB").orOff(),
            "Memory for pages on their way in and out. Default, and 0: 64MB.",
            "vacuum_buffer_usage_limit");
    public static final Setting COST_DELAY = new Setting(
            "costDelay",
            Measure.time("ms", "1us", "100ms").orOff(),
            "The time that costLimit is worth; 0 is no cost limit. Default: 0, or 2ms if costLimit is set.",
            "vacuum_cost_delay",
            "autovacuum_vacuum_cost_delay");
    public static final Setting COST_LIMIT = new Setting(
            "costLimit",
            ValueTypes.integer(1, 10_000),
            "Page cost allowed in each costDelay: 2 for a page read, 20 for a page dirtied. Default: 200.",
            "vacuum_cost_limit",
            "autovacuum_vacuum_cost_limit");
    public static final Setting MAX_BYTES_PER_SECOND = new Setting(
            "maxBytesPerSecond",
            Measure.byteRate("8kB", "1TB").orOff(),
            "The limit on pages read plus pages dirtied, in bytes. Default: 0, no limit.");
    public static final Setting FAILSAFE = new Setting(
            "failsafe",
            ValueTypes.SWITCH,
            "Near wraparound, drop the throttle, index vacuuming and truncation. Default: true.");
    public static final Setting DRY_RUN =
            new Setting("dryRun", ValueTypes.SWITCH, "Report what would happen and write nothing. Default: false.");
    public static final Setting WAL = new Setting(
            "wal",
            ValueTypes.oneOf("full", "none"),
            "full logs the changes. With none, standbys, archive recovery and incremental backups stop at the"
                    + " job. Default: full.");
    public static final Setting IGNORE_INCONSISTENCY = new Setting(
            "ignoreInconsistency",
            ValueTypes.SWITCH,
            "Go on although the WAL was reset or a file is from a later moment than the rest. Committed rows can be"
                    + " lost. Default: false.");

    /** What can change while a job runs. */
    public static final List<Setting> TUNABLE = List.of(PARALLEL, COST_DELAY, COST_LIMIT, MAX_BYTES_PER_SECOND);

    public static final SettingFamily ALL = new SettingFamily(
            "option",
            List.of(
                    FULL,
                    FREEZE,
                    ANALYZE,
                    TRUNCATE,
                    DISABLE_PAGE_SKIPPING,
                    PROCESS_TOAST,
                    INDEX_CLEANUP,
                    PARALLEL,
                    TABLE_PARALLEL,
                    HEAP_VACUUM_WORKERS,
                    MAINTENANCE_WORK_MEM,
                    CHUNK_BLOCKS,
                    IO_CONCURRENCY,
                    IO_COMBINE_LIMIT,
                    BUFFER_USAGE_LIMIT,
                    COST_DELAY,
                    COST_LIMIT,
                    MAX_BYTES_PER_SECOND,
                    FAILSAFE,
                    DRY_RUN,
                    WAL,
                    IGNORE_INCONSISTENCY),
            Map.of(
                    "verbose", "Leave it out: every job's report is verbose.",
                    "skiplocked", "Leave it out: a stopped cluster holds no locks.",
                    "processmain", "To vacuum only a TOAST table, name it as a table: pg_toast.pg_toast_OID."));

    private Options() {}
}
