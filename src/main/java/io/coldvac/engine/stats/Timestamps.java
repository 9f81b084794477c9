package io.coldvac.engine.stats;

import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** PostgreSQL's TimestampTz: microseconds since the year 2000. */
final class Timestamps {
    private static final Instant EPOCH = Instant.ofEpochSecond(946_684_800);

    private Timestamps() {}

    static long of(Instant instant) {
        return ChronoUnit.MICROS.between(EPOCH, instant);
    }

    static Instant toInstant(long timestamp) {
        return EPOCH.plus(timestamp, ChronoUnit.MICROS);
    }
}
