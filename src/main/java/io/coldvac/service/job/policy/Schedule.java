package io.coldvac.service.job.policy;

import static java.util.Objects.requireNonNull;

import io.coldvac.engine.options.Measure;
import io.coldvac.engine.options.ValueType;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.support.CronExpression;

/** An interval, or a cron expression in UTC. It reads to text. */
final class Schedule implements ValueType {
    private static final Measure INTERVAL = Measure.time("s", "1s", "366d");
    private static final int CRONTAB_FIELDS = 5;
    private static final int MAX_CHARS = 200;

    static Instant next(Object canonical, Instant after) {
        if (INTERVAL.read(canonical) != null) {
            return after.plus(INTERVAL.amount(canonical), ChronoUnit.MICROS);
        }
        return requireNonNull(nextByCron(canonical.toString(), after));
    }

    @Override
    public @Nullable String read(Object value) {
        String interval = INTERVAL.read(value);
        if (interval != null || !(value instanceof String text) || text.length() > MAX_CHARS) {
            return interval;
        }
        String cron = text.strip()
                .replaceAll("\\s+", " ")
                .toLowerCase(Locale.ROOT)
                .replaceFirst("^(hourly|daily|weekly|monthly)$", "@$1");
        try {
            return nextByCron(cron, Instant.now()) == null ? null : cron;
        } catch (IllegalArgumentException notCron) {
            return null;
        }
    }

    @Override
    public String expected() {
        return "an interval from 1s to 366d, such as 6h, or a cron expression that comes due, such as \"30 2 * * *\"";
    }

    @Override
    public String jsonType() {
        return "string";
    }

    private static @Nullable Instant nextByCron(String cron, Instant after) {
        String withSeconds = cron.split(" ", -1).length == CRONTAB_FIELDS ? "0 " + cron : cron;
        ZonedDateTime next = CronExpression.parse(withSeconds).next(after.atZone(ZoneOffset.UTC));
        return next == null ? null : next.toInstant();
    }
}
