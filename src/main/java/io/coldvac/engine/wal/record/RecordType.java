package io.coldvac.engine.wal.record;

import java.util.Arrays;
import java.util.Optional;

/** The records that coldvac writes, by PostgreSQL's resource manager and info byte. */
public enum RecordType {
    SHUTDOWN_CHECKPOINT(0, 0x00),
    PARAMETER_CHANGE(0, 0x60),
    FULL_PAGE_IMAGES(0, 0xB0),
    /** From PostgreSQL 17 on. */
    CHECKPOINT_REDO(0, 0xE0),
    /** The low bit tells tools such as pg_rewind that the record changes a relation without naming a block. */
    TRUNCATE(2, 0x21),
    ZERO_XACT_PAGE(3, 0x00),
    CREATE_TABLESPACE(5, 0x00),
    STANDBY_LOCK(8, 0x00),
    RUNNING_TRANSACTIONS(8, 0x10),
    INVALIDATIONS(8, 0x20),
    /** From PostgreSQL 17 on, the same number means pruning outside a vacuum, which is replayed alike. */
    HEAP_PRUNE(9, 0x10),
    HEAP_VISIBLE(9, 0x40),
    BTREE_VACUUM(11, 0xC0),
    BTREE_REUSE_PAGE(11, 0xD0),
    ZERO_COMMIT_TIMESTAMP_PAGE(18, 0x00);

    private final byte resourceManager;
    private final byte info;

    RecordType(int resourceManager, int info) {
        this.resourceManager = (byte) resourceManager;
        this.info = (byte) info;
    }

    static Optional<RecordType> of(byte resourceManager, byte info) {
        return Arrays.stream(values())
                .filter(type -> type.resourceManager == resourceManager && type.info == info)
                .findFirst();
    }

    public byte resourceManager() {
        return resourceManager;
    }

    public byte info() {
        return info;
    }
}
