package io.coldvac.engine.xact;

import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.Feature;
import io.coldvac.engine.format.PgVersion;
import io.coldvac.engine.io.FileStatus;
import io.coldvac.engine.io.SmallFiles;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ClusterLayout;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * A persistent replication slot. Either id is 0 if the slot holds nothing back by it.
 *
 * @param invalidated whether the server has given up on it, and so no longer honours its ids
 */
public record ReplicationSlot(String name, boolean logical, int xmin, int catalogXmin, boolean invalidated) {
    private static final int FILE_BYTES = 200;
    private static final int MAGIC = 0x1051CA1;
    private static final int CRC = 4;
    private static final int CHECKED_FROM = 8;
    private static final int DATABASE = 80;
    private static final int PERSISTENCY = 84;
    private static final int XMIN = 88;
    private static final int CATALOG_XMIN = 92;
    private static final int RESTART_LSN = 96;
    private static final int INVALIDATION = 104;

    /** The slots that the server would restore at its next start. */
    public static List<ReplicationSlot> readAll(Storage storage, ClusterLayout layout, PgVersion version) {
        List<ReplicationSlot> slots = new ArrayList<>();
        for (String name : SmallFiles.list(storage, layout.inside("pg_replslot"))) {
            // A directory with that ending was being created or dropped.
            if (name.endsWith(".tmp")
                    || !SmallFiles.is(FileStatus.Type.DIRECTORY, storage, layout.inside("pg_replslot/" + name))) {
                continue;
            }
            String file = "pg_replslot/" + name + "/state";
            ByteBuffer state = SmallFiles.bytes(storage, layout.inside(file), FILE_BYTES + 1);
            if (state.limit() != FILE_BYTES
                    || state.getInt(0) != MAGIC
                    || state.getInt(CRC) != SmallFiles.crc(state, CHECKED_FROM, FILE_BYTES)) {
                throw SmallFiles.damaged(
                        ErrorCode.CORRUPT_FILE, file, "is damaged, so the rows that this slot needs are unknown");
            }
            if (state.getInt(PERSISTENCY) == 0) {
                boolean invalidated = version.has(Feature.DECODING_ON_STANDBY)
                        ? state.getInt(INVALIDATION) != 0
                        : state.getLong(INVALIDATION) != 0 && state.getLong(RESTART_LSN) == 0;
                slots.add(new ReplicationSlot(
                        name,
                        state.getInt(DATABASE) != 0,
                        state.getInt(XMIN),
                        state.getInt(CATALOG_XMIN),
                        invalidated));
            }
        }
        return slots;
    }
}
