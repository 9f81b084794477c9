package io.coldvac.service.experiment;

import io.coldvac.engine.budget.ResourceBudget;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.engine.options.JobOptions;
import io.coldvac.engine.options.Measure;
import io.coldvac.engine.options.OptionParser;
import io.coldvac.engine.options.Options;
import io.coldvac.engine.options.Setting;
import io.coldvac.engine.options.SettingFamily;
import io.coldvac.engine.options.ValueTypes;
import io.coldvac.engine.tid.BitmapTidStore;
import io.coldvac.engine.tid.DeadTidStore;
import io.coldvac.engine.vacuum.JobControl;
import io.coldvac.engine.vacuum.Vacuum;
import io.coldvac.engine.vacuum.request.VacuumRequest;
import io.coldvac.engine.vacuum.result.VacuumResult;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One way to vacuum: job options, and the switches that only an experiment has. */
public final class Variant {
    private static final String RADIX = "radix";
    private static final Setting BATCH_LOOKUP =
            new Setting("batchLookup", ValueTypes.SWITCH, "Look up a page's TIDs in one batch. Default: true.");
    private static final Setting IO_LATENCY = new Setting(
            "ioLatency",
            Measure.time("ms", "1us", "100ms").orOff(),
            "Time added to every read, write and sync. Default: 0.");
    private static final Setting TID_STORE = new Setting(
            "tidStore",
            ValueTypes.oneOf("bitmap", RADIX),
            "bitmap is coldvac's; radix is a tree behind one lock. Default: bitmap.");
    private static final List<Setting> SWITCHES = List.of(BATCH_LOOKUP, IO_LATENCY, TID_STORE);

    static final SettingFamily SETTINGS = new SettingFamily(
            "option",
            Stream.concat(Options.ALL.all().stream(), SWITCHES.stream()).toList(),
            Map.of());

    private final Map<String, Object> canonical;
    private final JobOptions options;

    public Variant(Map<String, ?> given) {
        canonical = SETTINGS.read(given);
        Map<String, Object> jobOptions = new HashMap<>(canonical);
        SWITCHES.forEach(setting -> jobOptions.remove(setting.name()));
        options = OptionParser.parse(jobOptions);
        if (options.vacuum().full()) {
            throw new ColdvacException(
                    ErrorCode.INVALID_OPTION,
                    "An experiment compares ways of plain vacuuming, so it cannot take full. To see what a shrink would"
                            + " give, submit a job with full and dryRun.");
        }
        if (options.vacuum().analyze()) {
            throw new ColdvacException(
                    ErrorCode.INVALID_OPTION,
                    "An experiment compares ways of plain vacuuming, so it cannot take analyze. To gather statistics,"
                            + " submit a job with analyze.");
        }
    }

    /** These values in place of this variant's own. */
    public Variant with(Map<String, ?> changes) {
        Map<String, Object> merged = new HashMap<>(canonical);
        merged.putAll(SETTINGS.read(changes));
        return new Variant(merged);
    }

    public Map<String, Object> canonical() {
        return canonical;
    }

    /**
     * Vacuums in place, and measures it.
     *
     * @param control a fresh one
     * @throws ColdvacException if any table fails or the run is cancelled, since the figures would then mean nothing
     */
    public Measurement measure(
            Storage storage,
            ResourceBudget budget,
            ClusterLocation location,
            @Nullable String database,
            List<String> tables,
            JobControl control) {
        LongAdder lockWaitNanos = new LongAdder();
        long latencyMicros = IO_LATENCY.amount(canonical, 0);
        VacuumRequest request =
                new VacuumRequest(location, database, tables, options.vacuum(), tidStore(lockWaitNanos));
        try (ResourceBudget.Lease _ = budget.join(control, options.vacuum().parallel(), options.throttle())) {
            long start = System.nanoTime();
            VacuumResult result = new Vacuum(
                            latencyMicros == 0 ? storage : new SlowStorage(storage, latencyMicros * 1000))
                    .run(request, control);
            double millis = (System.nanoTime() - start) / 1e6;
            if (control.isCancelled()) {
                throw new ColdvacException(ErrorCode.CANCELLED, "The run was cancelled.");
            }
            if (!result.failures().isEmpty()) {
                throw result.failures().getFirst();
            }
            return Measurement.of(result, millis, lockWaitNanos.sum() / 1e6);
        }
    }

    private DeadTidStore.Factory tidStore(LongAdder lockWaitNanos) {
        DeadTidStore.Factory store = RADIX.equals(canonical.get(TID_STORE.name()))
                ? blocks -> new RadixTidStore(blocks, lockWaitNanos)
                : BitmapTidStore::new;
        return BATCH_LOOKUP.isOn(canonical, true) ? store : blocks -> new SingleLookups(store.create(blocks));
    }
}
