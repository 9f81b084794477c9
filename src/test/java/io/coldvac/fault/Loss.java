package io.coldvac.fault;

import java.util.random.RandomGenerator;

/** What a power cut does to the changes that were not synced. */
enum Loss {
    NONE,
    ALL,
    /** Each write, change of length and directory entry is kept or dropped by itself. */
    SOME,
    /** As {@link #SOME}, and each write is torn into sectors of 512 bytes. */
    TORN;

    boolean keeps(RandomGenerator random) {
        return this == NONE || (this != ALL && random.nextBoolean());
    }
}
