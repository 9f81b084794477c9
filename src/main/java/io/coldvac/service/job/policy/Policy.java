package io.coldvac.service.job.policy;

import io.coldvac.engine.options.Options;
import io.coldvac.engine.options.Setting;
import io.coldvac.engine.options.SettingFamily;
import io.coldvac.engine.options.Spelling;
import io.coldvac.engine.options.ValueType;
import io.coldvac.engine.options.ValueTypes;
import io.coldvac.service.job.JobSubmission;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** When an image is autovacuumed, by which thresholds, and with which options. */
public final class Policy {
    private static final int MAX_AGE = 2_000_000_000;
    private static final int DEFAULT_SAMPLE_BLOCKS = 1000;

    private static final Setting ENABLED = new Setting(
            "enabled",
            ValueTypes.SWITCH,
            "False pauses the policy. Default: true.",
            "autovacuum",
            "autovacuum_enabled");
    private static final Setting ON_ARRIVAL = new Setting(
            "onArrival",
            ValueTypes.SWITCH,
            "Run when the image gets the policy, and again after it has been recovered. Default: true.");
    private static final Setting SCHEDULE = new Setting(
            "schedule",
            new Schedule(),
            "An interval such as 6h, or a cron expression in UTC. Default: none.",
            "autovacuum_naptime");
    static final Setting THRESHOLD =
            threshold("vacuumThreshold", ValueTypes.integer(0, Integer.MAX_VALUE), "autovacuum_vacuum_threshold");
    static final Setting SCALE_FACTOR =
            threshold("vacuumScaleFactor", ValueTypes.real(0, 100), "autovacuum_vacuum_scale_factor");
    static final Setting MAX_THRESHOLD = threshold(
            "vacuumMaxThreshold", ValueTypes.integer(-1, Integer.MAX_VALUE), "autovacuum_vacuum_max_threshold");
    static final Setting FREEZE_MAX_AGE =
            threshold("freezeMaxAge", ValueTypes.integer(1, MAX_AGE), "autovacuum_freeze_max_age");
    static final Setting MULTIXACT_FREEZE_MAX_AGE =
            threshold("multixactFreezeMaxAge", ValueTypes.integer(1, MAX_AGE), "autovacuum_multixact_freeze_max_age");
    private static final Setting SAMPLE_BLOCKS = new Setting(
            "sampleBlocks",
            ValueTypes.integer(1, 1_000_000),
            "Pages read of each table to count dead tuples. Default: 1000.");
    private static final Setting PRIORITY = new Setting(
            "priority",
            ValueTypes.integer(-JobSubmission.MAX_PRIORITY, JobSubmission.MAX_PRIORITY),
            "The priority of the policy's jobs. Default: 0.");
    private static final Setting OPTIONS =
            new Setting("options", new JobOptionsType(), "The options of the policy's jobs.");

    public static final SettingFamily SETTINGS = new SettingFamily(
            "policy field",
            List.of(
                    ENABLED,
                    ON_ARRIVAL,
                    SCHEDULE,
                    THRESHOLD,
                    SCALE_FACTOR,
                    MAX_THRESHOLD,
                    FREEZE_MAX_AGE,
                    MULTIXACT_FREEZE_MAX_AGE,
                    SAMPLE_BLOCKS,
                    PRIORITY,
                    OPTIONS),
            Options.ALL.all().stream()
                    .collect(Collectors.toMap(
                            option -> Spelling.fold(option.name()),
                            _ -> "It is a job option: put it inside \"options\".")));

    /** PostgreSQL's thresholds as the cluster sets them, on arrival only. */
    public static final Policy DEFAULT = new Policy(Map.of());

    private final Map<String, Object> canonical;

    public Policy(Map<String, ?> given) {
        canonical = SETTINGS.read(given);
    }

    public Map<String, Object> canonical() {
        return canonical;
    }

    /** When the policy is first due for an image that gets it, or arrives, now. Null for never. */
    @Nullable
    Instant firstDue(Instant now) {
        return runsOnArrival() ? now : nextDue(now);
    }

    boolean runsOnArrival() {
        return ENABLED.isOn(canonical, true) && ON_ARRIVAL.isOn(canonical, true);
    }

    /** Turns that were missed while no replica ran are not made up for. */
    @Nullable
    Instant nextDue(Instant now) {
        Object schedule = canonical.get(SCHEDULE.name());
        return schedule == null || !ENABLED.isOn(canonical, true) ? null : Schedule.next(schedule, now);
    }

    int sampleBlocks() {
        return SAMPLE_BLOCKS.integer(canonical, DEFAULT_SAMPLE_BLOCKS);
    }

    int priority() {
        return PRIORITY.integer(canonical, 0);
    }

    @SuppressWarnings("unchecked")
    Map<String, Object> options() {
        return (Map<String, Object>) canonical.getOrDefault(OPTIONS.name(), Map.of());
    }

    private static Setting threshold(String name, ValueType type, String postgresName) {
        return new Setting(name, type, "As " + postgresName + ". Default: the cluster's own setting.", postgresName);
    }

    private static final class JobOptionsType implements ValueType {
        @Override
        @SuppressWarnings("unchecked")
        public @Nullable Object read(Object value) {
            return value instanceof Map ? Options.ALL.read((Map<String, ?>) value) : null;
        }

        @Override
        public String expected() {
            return "an object of job options, such as {\"costDelay\": \"2ms\"}";
        }

        @Override
        public String jsonType() {
            return "object";
        }
    }
}
