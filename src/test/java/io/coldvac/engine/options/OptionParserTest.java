package io.coldvac.engine.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coldvac.engine.custody.WalMode;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.page.ScanOptions;
import io.coldvac.engine.vacuum.request.IndexCleanup;
import io.coldvac.engine.vacuum.request.VacuumOptions;
import io.coldvac.engine.work.ThrottleLimits;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.StringLength;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionParserTest {
    @Test
    void noOptionsGiveTheEnginesDefaults() {
        assertThat(OptionParser.parse(Map.of()))
                .isEqualTo(new JobOptions(VacuumOptions.builder().build(), ThrottleLimits.NONE, Map.of()));
    }

    @Test
    void everyOptionReachesTheEngineAndSurvivesBeingStored() {
        Map<String, Object> given = Map.ofEntries(
                Map.entry("full", false),
                Map.entry("freeze", true),
                Map.entry("analyze", true),
                Map.entry("truncate", false),
                Map.entry("disablePageSkipping", true),
                Map.entry("processToast", false),
                Map.entry("indexCleanup", "on"),
                Map.entry("parallel", 3),
                Map.entry("tableParallel", Map.of("big", "2", "small", "off")),
                Map.entry("heapVacuumWorkers", 2),
                Map.entry("maintenanceWorkMem", "64kB"),
                Map.entry("chunkBlocks", 1024),
                Map.entry("ioConcurrency", 4),
                Map.entry("ioCombineLimit", "128kB"),
                Map.entry("bufferUsageLimit", "2MB"),
                Map.entry("costDelay", 0.5),
                Map.entry("costLimit", 60),
                Map.entry("maxBytesPerSecond", "10MB"),
                Map.entry("failsafe", false),
                Map.entry("dryRun", true),
                Map.entry("ignoreInconsistency", true),
                Map.entry("wal", "none"));

        JobOptions options = OptionParser.parse(given);

        assertThat(given).hasSameSizeAs(Options.ALL.all());
        assertThat(options.vacuum())
                .isEqualTo(VacuumOptions.builder()
                        .freeze(true)
                        .analyze(true)
                        .truncate(false)
                        .disablePageSkipping(true)
                        .processToast(false)
                        .indexCleanup(IndexCleanup.ON)
                        .parallel(3)
                        .tableParallel(Map.of("big", 2, "small", 0))
                        .heapVacuumWorkers(2)
                        .maintenanceWorkMemBytes(65_536)
                        .failsafe(false)
                        .dryRun(true)
                        .ignoreInconsistency(true)
                        .wal(WalMode.NONE)
                        .scan(new ScanOptions(1024, 4, 16, 2 << 20))
                        .build());
        assertThat(options.throttle()).isEqualTo(new ThrottleLimits(120_000, 10 << 20));
        assertThat(OptionParser.parse(options.canonical())).isEqualTo(options);
    }

    @Test
    void fullImpliesFreeze() {
        assertThat(OptionParser.parse(Map.of("FULL", "on")).vacuum())
                .returns(true, VacuumOptions::full)
                .returns(true, VacuumOptions::freeze);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            maintenance_work_mem             | 65536kB      | maintenanceWorkMem | 64MB
            MAINTENANCE-WORK-MEM             | 65536        | maintenanceWorkMem | 64MB
            maintenanceworkmem               | '64 mb'      | maintenanceWorkMem | 64MB
            autovacuum_work_mem              | 64Mi         | maintenanceWorkMem | 64MB
            maintenanceWorkMem               | 1.5GB        | maintenanceWorkMem | 1536MB
            maintenanceWorkMem               | 1,048,576    | maintenanceWorkMem | 1GB
            io_combine_limit                 | 16           | ioCombineLimit     | 128kB
            vacuum_buffer_usage_limit        | 0            | bufferUsageLimit   | 0
            FREEZE                           | On           | freeze             | true
            dry-run                          | " FALSE "    | dryRun             | false
            vacuum_truncate                  | 0            | truncate           | false
            INDEX_CLEANUP                    | True         | indexCleanup       | on
            index_cleanup                    | AUTO         | indexCleanup       | auto
            max_parallel_maintenance_workers | 4.0          | parallel           | 4
            vacuum_cost_delay                | 2            | costDelay          | 2ms
            cost_delay                       | 0.02s        | costDelay          | 20ms
            costDelay                        | off          | costDelay          | 0
            max_bytes_per_second             | 50 MB/s      | maxBytesPerSecond  | 50MB
            maxBytesPerSecond                | 1.048576E7   | maxBytesPerSecond  | 10MB
            WAL                              | None         | wal                | none
            """)
    void spellingsComeToOneForm(String name, String value, String canonicalName, String canonicalValue) {
        Map<String, Object> canonical = OptionParser.parse(Map.of(name, value)).canonical();

        assertThat(canonical).containsOnlyKeys(canonicalName);
        assertThat(canonical.get(canonicalName)).hasToString(canonicalValue);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            freez              | on     | UNKNOWN_OPTION | "freez". Did you mean freeze?
            work_mem           | 1GB    | UNKNOWN_OPTION | Did you mean maintenanceWorkMem?
            vacuum_cost_dealy  | 2      | UNKNOWN_OPTION | Did you mean costDelay?
            xyzzy              | on     | UNKNOWN_OPTION | The known ones are full, freeze
            freeze             | maybe  | INVALID_OPTION | freeze must be true, false, on or off, not "maybe"
            parallel           | -1     | INVALID_OPTION | from 0 to 1024
            parallel           | 1.5    | INVALID_OPTION | a whole number
            costLimit          | 1,000  | INVALID_OPTION | a whole number
            maintenanceWorkMem | 63kB   | INVALID_OPTION | from 64kB to 2TB
            maintenanceWorkMem | 1,5GB  | INVALID_OPTION | from 64kB to 2TB
            maintenanceWorkMem | 9e99TB | INVALID_OPTION | from 64kB to 2TB
            costDelay          | 2MB    | INVALID_OPTION | to 100ms
            wal                | off    | INVALID_OPTION | full or none
            tableParallel      | 2      | INVALID_OPTION | an object
            """)
    void refusalsNameTheCauseAndTheFix(String name, String value, ErrorCode code, String message) {
        assertThatThrownBy(() -> OptionParser.parse(Map.of(name, value)))
                .hasMessageContaining(message)
                .hasFieldOrPropertyWithValue("code", code);
    }

    @Test
    void twoSpellingsOfOneOptionMustAgree() {
        assertThat(OptionParser.parse(Map.of("dryRun", true, "dry_run", "on")).canonical())
                .isEqualTo(Map.of("dryRun", true));
        assertThatThrownBy(() -> OptionParser.parse(Map.of("dryRun", true, "dry_run", "off")))
                .hasMessageContaining("dryRun is given twice");
    }

    @Test
    void noValueIsDroppedInSilence() {
        Map<String, Object> withNull = new HashMap<>(Map.of("dryRun", true));
        withNull.put("dry_run", null);
        assertThatThrownBy(() -> OptionParser.parse(withNull)).hasMessageContaining("dryRun is given twice");
        assertThatThrownBy(() -> OptionParser.parse(Map.of("tableParallel", Map.of("t", 1, " t", 2))))
                .hasMessageContaining("tableParallel is given twice");
        for (Setting option : Options.ALL.all()) {
            for (Object list : List.of("on,off", "1,2", "1 2", List.of(true, false), List.of(1))) {
                assertThatThrownBy(() -> OptionParser.parse(Map.of(option.name(), list)), "%s=%s", option.name(), list)
                        .hasMessageContaining(option.name());
            }
        }
    }

    @Test
    void aCostLimitAloneThrottles() {
        assertThat(OptionParser.parse(Map.of("costLimit", 60)).throttle().costPerSecond())
                .isEqualTo(30_000);
        assertThat(OptionParser.parse(Map.of("costLimit", 60, "costDelay", 0)).throttle())
                .isEqualTo(ThrottleLimits.NONE);
    }

    @Test
    void retuningChangesOnlyWhatCanChange() {
        Map<String, Object> current = Map.of("freeze", true, "costDelay", "2ms", "parallel", 1);
        Map<String, @Nullable Object> changes = new HashMap<>(Map.of("max_bytes_per_second", "1MB"));
        changes.put("vacuum_cost_delay", null);

        assertThat(OptionParser.retune(current, changes).canonical())
                .isEqualTo(Map.of("freeze", true, "parallel", 1, "maxBytesPerSecond", "1MB"));
        assertThatThrownBy(() -> OptionParser.retune(current, Map.of("freeze", false)))
                .hasMessageContaining("freeze cannot change");
    }

    @Property(seed = "7", tries = 200)
    void aSizeKeepsItsBytesThroughTheCanonicalForm(@ForAll @LongRange(min = 65_536, max = 1L << 41) long bytes) {
        JobOptions options = OptionParser.parse(Map.of("maintenanceWorkMem", bytes + "B"));

        assertThat(OptionParser.parse(options.canonical()).vacuum().maintenanceWorkMemBytes())
                .isEqualTo(bytes);
    }

    @Property(seed = "7", tries = 500)
    void anyTextIsRefusedOrReadsBackAsItself(
            @ForAll
                    @StringLength(max = 8)
                    @net.jqwik.api.constraints.Chars({'0', '1', '9', '.', ',', '_', '-', 'e', 'k', 'm', 's', ' ', '\''})
                    String text) {
        for (Setting option : Options.ALL.all()) {
            Object canonical = option.type().read(text);
            if (canonical != null) {
                assertThat(OptionParser.parse(Map.of(option.name(), canonical)).canonical())
                        .containsEntry(option.name(), canonical);
            }
        }
    }
}
