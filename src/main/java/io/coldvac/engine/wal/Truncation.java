package io.coldvac.engine.wal;

import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.format.RelFileLocator;
import io.coldvac.engine.relation.Redo;
import io.coldvac.engine.wal.record.BlockReference;
import io.coldvac.engine.wal.record.EncodedRecord;
import io.coldvac.engine.wal.record.RecordType;
import io.coldvac.engine.wal.record.WalRecord;
import java.nio.ByteBuffer;
import java.util.Optional;

/** The record that cuts a table's main fork. */
final class Truncation {
    private static final int MAIN_DATA_BYTES = 20;
    /**
     * The main fork and the free space map, which a standby keeps for itself. The visibility map keeps its length, as
     * it does here; its tail was cleared by full-page images.
     */
    private static final int FORKS = 0x01 | 0x04;

    private Truncation() {}

    static void log(WalStream stream, RelFileLocator locator, int blocks) {
        stream.append(
                RecordType.TRUNCATE,
                data -> EncodedRecord.putLocator(data.putInt(blocks), locator).putInt(FORKS));
    }

    /** Returns false, having done nothing, if the record is malformed. */
    static boolean redo(WalRecord record, Redo redo) {
        Optional<ByteBuffer> data = record.mainData(RecordType.TRUNCATE, MAIN_DATA_BYTES);
        data.ifPresent(fields -> {
            int blocks = fields.getInt();
            redo.truncate(BlockReference.readLocator(fields), ForkType.MAIN, blocks);
        });
        return data.isPresent();
    }
}
