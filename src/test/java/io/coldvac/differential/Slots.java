package io.coldvac.differential;

import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.CRC32C;

/** Stands in for a standby that sends feedback through a slot, which would take a second server. */
final class Slots {
    private static final int XMIN = 88;

    private Slots() {}

    /** Restarts a running cluster with a physical slot that needs every row version visible from now on. */
    static void holdHorizon(TestCluster cluster, String slot) {
        long next = Long.parseLong(cluster.sql("select txid_snapshot_xmax(txid_current_snapshot())"
                + " from pg_create_physical_replication_slot('" + slot + "', true)"));
        Path file = cluster.stop().dataDirectory().resolve("pg_replslot/" + slot + "/state");
        try {
            ByteBuffer state = ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.LITTLE_ENDIAN);
            state.putInt(XMIN, (int) next);
            CRC32C crc = new CRC32C();
            crc.update(state.array(), 8, state.limit() - 8);
            Files.write(file, state.putInt(4, (int) crc.getValue()).array());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        cluster.start();
    }
}
