package io.coldvac.engine.wal;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.log.Batch;
import io.coldvac.engine.wal.record.VisibleInMap;
import io.coldvac.testing.Postgres;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class VisibleInMapTest {
    /** A standby may replay these records, so the primary needs their bits although the map's image never followed. */
    @Test
    void recoverySetsTheFlagAndTheBitOfEachRecord() throws IOException {
        try (WalRig rig = WalRig.create(Postgres.version(19))) {
            VisibleInMap records = new VisibleInMap();
            for (int block : new int[] {1, 2, 6}) {
                records.defer(rig.table.locator(), block);
            }
            Page map = Page.allocate();
            map.initialize(0);
            // Blocks 0, 1 and 6.
            map.putU16(Page.HEADER_BYTES, 0x1005);
            Batch batch = Batch.ofPages(rig.table, ForkType.VISIBILITY_MAP, false, new int[] {0}, new Page[] {map});
            rig.writer().close();
            try (Bookmark _ = Bookmark.create(WalRig.STORAGE, rig.data(), rig.control);
                    WalStream stream = new WalStream(
                            WalRig.STORAGE, rig.layout(), WalPosition.afterCheckpoint(rig.layout(), rig.control))) {
                records.before(batch).forEach(stream::append);
                stream.sync();
            }

            rig.lift(rig.recover());

            assertThat(rig.cluster.start().sql("""
                            create extension pg_visibility;
                            select blkno, all_visible, pd_all_visible from pg_visibility('t') where all_visible or pd_all_visible""")).isEqualTo("1|t|t\n6|t|t");
        }
    }
}
