package io.coldvac.testing;

import io.coldvac.engine.format.ControlFile;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.zip.CRC32C;

/**
 * Moves a stopped cluster's counters. The tests' PostgreSQL 19 has no pg_resetwal, so there the last checkpoint is
 * edited, in the control file and in WAL.
 */
final class CounterReset {
    private static final String PROGRAM = "pg_resetwal";
    private static final int NEXT_XID = 32;
    private static final int NEXT_MULTI = 44;
    private static final int NEXT_MULTI_OFFSET = 48;
    private static final int OLDEST_MULTI = 64;
    private static final int RECORD_CRC = 20;
    private static final int RECORD_HEADER_BYTES = 24;
    private static final int PAGE_BYTES = 8192;

    private CounterReset() {}

    static void nextXid(TestCluster cluster, long xid) {
        if (cluster.postgres().has(PROGRAM)) {
            cluster.tool(PROGRAM, "-x", xid, "-D", cluster.dataDirectory());
        } else {
            edit(cluster, checkpoint -> checkpoint.putInt(NEXT_XID, (int) xid));
        }
    }

    /** The oldest and the next multixact, and the next offset. */
    static void multiXacts(TestCluster cluster, long next) {
        if (cluster.postgres().has(PROGRAM)) {
            cluster.tool(PROGRAM, "-m", next + "," + next, "-O", next, "-D", cluster.dataDirectory());
        } else {
            edit(
                    cluster,
                    checkpoint -> checkpoint
                            .putInt(NEXT_MULTI, (int) next)
                            .putInt(OLDEST_MULTI, (int) next)
                            .putLong(NEXT_MULTI_OFFSET, next));
        }
    }

    private static void edit(TestCluster cluster, Consumer<ByteBuffer> change) {
        Path path = cluster.dataDirectory().resolve(ControlFile.PATH);
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            ControlFile control = ControlFile.parse(Files.readAllBytes(path));
            byte[] checkpoint = control.checkpointCopy();
            change.accept(ByteBuffer.wrap(checkpoint).order(ByteOrder.LITTLE_ENDIAN));
            file.write(
                    control.withCheckpoint(control.checkpointLsn(), checkpoint).toSector());

            ByteBuffer record = ByteBuffer.allocate(RECORD_HEADER_BYTES + 2 + checkpoint.length)
                    .order(ByteOrder.LITTLE_ENDIAN);
            transfer(cluster, control, record.array(), RandomAccessFile::readFully);
            record.put(RECORD_HEADER_BYTES + 2, checkpoint);
            CRC32C crc = new CRC32C();
            crc.update(record.array(), RECORD_HEADER_BYTES, record.capacity() - RECORD_HEADER_BYTES);
            crc.update(record.array(), 0, RECORD_CRC);
            transfer(
                    cluster,
                    control,
                    record.putInt(RECORD_CRC, (int) crc.getValue()).array(),
                    RandomAccessFile::write);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private interface Transfer {
        void apply(RandomAccessFile segment, byte[] bytes, int from, int length) throws IOException;
    }

    /** Reads or writes the checkpoint's record, which a page header may interrupt. */
    private static void transfer(TestCluster cluster, ControlFile control, byte[] record, Transfer transfer)
            throws IOException {
        int segmentBytes = control.walSegmentBytes();
        long lsn = control.checkpointLsn();
        for (int done = 0; done < record.length; ) {
            int piece = (int) Math.min(record.length - done, PAGE_BYTES - lsn % PAGE_BYTES);
            String name = "%08X%08X%08X".formatted(control.timeline(), lsn >>> 32, (lsn & 0xFFFFFFFFL) / segmentBytes);
            Path path = cluster.dataDirectory().resolve("pg_wal").resolve(name);
            try (RandomAccessFile segment = new RandomAccessFile(path.toFile(), "rw")) {
                segment.seek(lsn % segmentBytes);
                transfer.apply(segment, record, done, piece);
            }
            done += piece;
            lsn += piece;
            lsn += lsn % segmentBytes == 0 ? 40 : 24;
        }
    }
}
