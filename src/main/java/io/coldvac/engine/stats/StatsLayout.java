package io.coldvac.engine.stats;

import io.coldvac.engine.format.PgVersion;
import java.util.List;
import java.util.Map;

/**
 * What differs between the versions' statistics files. The sizes are those of the structs in pgstat.h.
 *
 * @param fixed the statistics of the whole cluster, in the order in which they follow the format id
 * @param keyBytes the size of PgStat_HashKey; 0 on 14, whose entries begin with their OID
 * @param entryBytes the size of every other entry, by its kind; on 14, by its tag
 */
record StatsLayout(int formatId, List<Fixed> fixed, int keyBytes, Map<Integer, Integer> entryBytes, Counters counters) {
    /** The kinds of 15 and later. */
    static final int DATABASE = 1;

    static final int RELATION = 2;
    static final int FUNCTION = 3;
    static final int SLOT = 4;
    static final int SUBSCRIPTION = 5;

    /** The tags of 14. */
    static final int DATABASE_TAG = 'D';

    static final int TABLE_TAG = 'T';
    static final int FUNCTION_TAG = 'F';
    static final int SLOT_TAG = 'R';

    /** Before 18, the place of a fixed struct says what it is. */
    static final int UNTAGGED = 0;

    static final int NO_RESET_TIME = -1;

    private static final int SLRU_CACHES = 8;

    /** {@code count} structs of {@code bytes} each, with the time of their last reset at {@code resetTimeAt}. */
    record Fixed(int kind, int count, int bytes, int resetTimeAt) {}

    /** Offsets in a table's entry. */
    record Counters(int live, int dead, int insertedSinceVacuum, int lastVacuum, int vacuumCount) {}

    static StatsLayout of(PgVersion version) {
        return switch (version) {
            case V14 ->
                new StatsLayout(
                        0x01A5BCA2,
                        List.of(
                                new Fixed(UNTAGGED, 1, 96, 88), // global
                                new Fixed(UNTAGGED, 1, 136, 128), // archiver
                                new Fixed(UNTAGGED, 1, 72, 64), // WAL
                                new Fixed(UNTAGGED, SLRU_CACHES, 64, 56)),
                        0,
                        Map.of(DATABASE_TAG, 256, TABLE_TAG, 184, FUNCTION_TAG, 32, SLOT_TAG, 136),
                        new Counters(64, 72, 96, 120, 128));
            case V15 ->
                new StatsLayout(
                        0x01A5BCA7,
                        List.of(
                                new Fixed(UNTAGGED, 1, 136, 128), // archiver
                                new Fixed(UNTAGGED, 1, 32, 24), // background writer
                                new Fixed(UNTAGGED, 1, 56, NO_RESET_TIME), // checkpointer
                                new Fixed(UNTAGGED, SLRU_CACHES, 64, 56),
                                new Fixed(UNTAGGED, 1, 72, 64)), // WAL
                        12,
                        Map.of(DATABASE, 240, RELATION, 168, FUNCTION, 24, SLOT, 136, SUBSCRIPTION, 24),
                        new Counters(56, 64, 80, 104, 112));
            case V16 ->
                new StatsLayout(
                        0x01A5BCAC,
                        List.of(
                                new Fixed(UNTAGGED, 1, 136, 128), // archiver
                                new Fixed(UNTAGGED, 1, 32, 24), // background writer
                                new Fixed(UNTAGGED, 1, 56, NO_RESET_TIME), // checkpointer
                                new Fixed(UNTAGGED, 1, 14344, 0), // I/O
                                new Fixed(UNTAGGED, SLRU_CACHES, 64, 56),
                                new Fixed(UNTAGGED, 1, 72, 64)), // WAL
                        12,
                        Map.of(DATABASE, 248, RELATION, 184, FUNCTION, 24, SLOT, 72, SUBSCRIPTION, 24),
                        new Counters(72, 80, 96, 120, 128));
            case V17 ->
                new StatsLayout(
                        0x01A5BCAC,
                        List.of(
                                new Fixed(UNTAGGED, 1, 136, 128), // archiver
                                new Fixed(UNTAGGED, 1, 32, 24), // background writer
                                new Fixed(UNTAGGED, 1, 72, 64), // checkpointer
                                new Fixed(UNTAGGED, 1, 16392, 0), // I/O
                                new Fixed(UNTAGGED, SLRU_CACHES, 64, 56),
                                new Fixed(UNTAGGED, 1, 72, 64)), // WAL
                        12,
                        Map.of(DATABASE, 248, RELATION, 184, FUNCTION, 24, SLOT, 72, SUBSCRIPTION, 24),
                        new Counters(72, 80, 96, 120, 128));
            case V18 ->
                new StatsLayout(
                        0x01A5BCB7,
                        List.of(
                                new Fixed(7, 1, 136, 128), // archiver
                                new Fixed(8, 1, 32, 24), // background writer
                                new Fixed(9, 1, 88, 80), // checkpointer
                                new Fixed(10, 1, 51848, 0), // I/O
                                new Fixed(11, SLRU_CACHES, 64, 56),
                                new Fixed(12, 1, 40, 32)), // WAL
                        16,
                        Map.of(DATABASE, 264, RELATION, 216, FUNCTION, 24, SLOT, 72, SUBSCRIPTION, 80),
                        new Counters(72, 80, 96, 120, 128));
            case V19 ->
                new StatsLayout(
                        0x01A5BCBC,
                        List.of(
                                new Fixed(7, 1, 136, 128), // archiver
                                new Fixed(8, 1, 32, 24), // background writer
                                new Fixed(9, 1, 88, 80), // checkpointer
                                new Fixed(10, 1, 51848, 0), // I/O
                                new Fixed(11, 1, 296, 0), // locks
                                new Fixed(12, SLRU_CACHES, 64, 56),
                                new Fixed(13, 1, 48, 40)), // WAL
                        16,
                        Map.of(DATABASE, 264, RELATION, 224, FUNCTION, 32, SLOT, 96, SUBSCRIPTION, 96),
                        new Counters(72, 80, 96, 120, 128));
        };
    }
}
