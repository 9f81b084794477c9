package io.coldvac.engine.options;

import static java.util.Objects.requireNonNull;

import io.coldvac.engine.custody.WalMode;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.page.ScanOptions;
import io.coldvac.engine.vacuum.request.IndexCleanup;
import io.coldvac.engine.vacuum.request.VacuumOptions;
import io.coldvac.engine.work.ThrottleLimits;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Reads a job's options. Whatever it refuses is a {@link ColdvacException} that names the option and what it takes. */
public final class OptionParser {
    // Autovacuum's defaults. VACUUM's delay of 0 would make a costLimit on its own do nothing, without a word.
    private static final int DEFAULT_COST_LIMIT = 200;
    private static final long DEFAULT_COST_DELAY_MICROS = 2_000;

    private OptionParser() {}

    public static JobOptions parse(Map<String, ?> given) {
        Map<String, Object> canonical = Options.ALL.read(given);
        return new JobOptions(vacuum(canonical), throttle(canonical), canonical);
    }

    /** Applies a change of the {@link Options#TUNABLE} options. A null puts an option back to its default. */
    public static JobOptions retune(Map<String, ?> current, Map<String, ?> changes) {
        Map<String, Object> merged = new HashMap<>(Options.ALL.read(current));
        for (String name : changes.keySet()) {
            Setting option = Options.ALL.named(name);
            if (!Options.TUNABLE.contains(option)) {
                throw new ColdvacException(
                        ErrorCode.INVALID_OPTION,
                        option.name() + " cannot change once a job is submitted. These can: "
                                + Options.TUNABLE.stream().map(Setting::name).collect(Collectors.joining(", ")) + ".");
            }
            merged.remove(option.name());
        }
        merged.putAll(Options.ALL.read(changes));
        return parse(merged);
    }

    private static VacuumOptions vacuum(Map<String, Object> given) {
        VacuumOptions defaults = VacuumOptions.builder().build();
        return defaults.toBuilder()
                .full(Options.FULL.isOn(given, defaults.full()))
                .freeze(Options.FREEZE.isOn(given, defaults.freeze()))
                .analyze(Options.ANALYZE.isOn(given, defaults.analyze()))
                .truncate((Boolean) given.get(Options.TRUNCATE.name()))
                .disablePageSkipping(Options.DISABLE_PAGE_SKIPPING.isOn(given, defaults.disablePageSkipping()))
                .processToast(Options.PROCESS_TOAST.isOn(given, defaults.processToast()))
                .indexCleanup(
                        given.get(Options.INDEX_CLEANUP.name()) instanceof String word
                                ? IndexCleanup.valueOf(word.toUpperCase(Locale.ROOT))
                                : null)
                .parallel((Integer) given.get(Options.PARALLEL.name()))
                .tableParallel(tableParallel(given))
                .heapVacuumWorkers(Options.HEAP_VACUUM_WORKERS.integer(given, defaults.heapVacuumWorkers()))
                .maintenanceWorkMemBytes(Options.MAINTENANCE_WORK_MEM.amount(given, defaults.maintenanceWorkMemBytes()))
                .failsafe(Options.FAILSAFE.isOn(given, defaults.failsafe()))
                .dryRun(Options.DRY_RUN.isOn(given, defaults.dryRun()))
                .ignoreInconsistency(Options.IGNORE_INCONSISTENCY.isOn(given, defaults.ignoreInconsistency()))
                .wal(
                        given.get(Options.WAL.name()) instanceof String word
                                ? WalMode.valueOf(word.toUpperCase(Locale.ROOT))
                                : defaults.wal())
                .scan(scan(given, defaults.scan()))
                .build();
    }

    private static Map<String, Integer> tableParallel(Map<String, Object> given) {
        Map<String, Integer> workers = new HashMap<>();
        if (given.get(Options.TABLE_PARALLEL.name()) instanceof Map<?, ?> tables) {
            tables.forEach((table, count) -> workers.put(String.valueOf(table), (Integer) requireNonNull(count)));
        }
        return workers;
    }

    private static ScanOptions scan(Map<String, Object> given, ScanOptions defaults) {
        long combineBytes = Options.IO_COMBINE_LIMIT.amount(given, (long) defaults.ioCombineBlocks() * Page.BYTES);
        long bufferBytes = Options.BUFFER_USAGE_LIMIT.amount(given, 0);
        return new ScanOptions(
                Options.CHUNK_BLOCKS.integer(given, defaults.chunkBlocks()),
                Options.IO_CONCURRENCY.integer(given, defaults.ioConcurrency()),
                (int) (combineBytes / Page.BYTES),
                bufferBytes == 0 ? defaults.bufferBytes() : bufferBytes);
    }

    private static ThrottleLimits throttle(Map<String, Object> given) {
        boolean hasLimit = given.containsKey(Options.COST_LIMIT.name());
        long delayMicros = Options.COST_DELAY.amount(given, hasLimit ? DEFAULT_COST_DELAY_MICROS : 0);
        int limit = Options.COST_LIMIT.integer(given, DEFAULT_COST_LIMIT);
        return new ThrottleLimits(
                delayMicros == 0 ? 0 : limit * 1e6 / delayMicros, Options.MAX_BYTES_PER_SECOND.amount(given, 0));
    }
}
