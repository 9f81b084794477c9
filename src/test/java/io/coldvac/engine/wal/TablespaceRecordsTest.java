package io.coldvac.engine.wal;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.io.FileStorage;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Records that lie across pages, segments and timelines are found. */
class TablespaceRecordsTest {
    @Test
    void findsEveryRecordAroundTheEndOfASegmentWhoseSuccessorIsOfAnotherTimeline() throws IOException {
        try (TestCluster cluster =
                TestCluster.initdb(Postgres.newest(), "--wal-segsize=1").configure("full_page_writes = off")) {
            ControlFile before = WalDump.control(cluster);
            StringBuilder sql = new StringBuilder(
                    "select pg_switch_wal(); select pg_logical_emit_message(true, 'p', repeat('x', 1020000));");
            List<String> made = new ArrayList<>();
            for (int i = 0; i < 50; i++) {
                // Long paths make these records the most of the WAL.
                String location = cluster.newDirectory("far" + i).toString();
                String padded = location + "/" + "d".repeat(250) + "/" + "e".repeat(250) + "/" + "f".repeat(250);
                sql.append("copy (select where false) to program 'mkdir -p " + padded + "';");
                sql.append("create tablespace far" + i + " location '" + padded + "';");
                made.add(padded);
            }
            cluster.start().sql(sql.toString());
            String last = cluster.sql("select pg_walfile_name(pg_current_wal_insert_lsn())");
            Path wal = cluster.crash().dataDirectory().resolve("pg_wal");
            Files.move(wal.resolve(last), wal.resolve("00000002" + last.substring(8)));

            List<String> found = new ArrayList<>();
            new TablespaceRecords(new FileStorage(), wal, before, (_, location) -> found.add(location))
                    .search(before.redoLsn(), () -> {});

            assertThat(found).isEqualTo(made);
        }
    }
}
