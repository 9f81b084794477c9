package io.coldvac.cli.process;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.layout.ClusterLocation;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompilerChoiceTest {
    private static final long MB = 1 << 20;

    @TempDir
    Path data;

    @Test
    void addsUpManyMiddlingTables() throws IOException {
        for (int table = 0; table < 3000; table++) {
            sparse("base/5/" + table, 100 * MB);
        }
        assertThat(estimate()).isBetween(270_000 * MB, 330_000 * MB);
    }

    @Test
    void findsOneLargeTableAmongManySmallOnesInATablespace() throws IOException {
        sparse("base/5/pg_internal.init", MB);
        for (int table = 0; table < 3000; table++) {
            sparse("pg_tblspc/16384/PG_18/5/" + table, 8192);
        }
        assertThat(estimate()).isLessThan(30 * MB);

        sparse("pg_tblspc/16384/PG_18/5/4000", 1024 * MB);
        sparse("pg_tblspc/16384/PG_18/5/4000.1", MB);
        assertThat(estimate()).isGreaterThanOrEqualTo(1024 * MB);
    }

    @Test
    void countsALargeTableBesideTheCatalogsOnce() throws IOException {
        for (int catalog = 0; catalog < 400; catalog++) {
            sparse("base/5/" + catalog, MB / 16);
        }
        sparse("base/5/16384", 1000 * MB);
        assertThat(estimate()).isEqualTo(1025 * MB);
    }

    @Test
    void aSmallHnswIndexWeighsAsMuchAsALargeTable() throws IOException {
        sparse("base/5/16384", 40 * MB);
        assertThat(estimate()).isEqualTo(40 * MB);

        try (RandomAccessFile file =
                new RandomAccessFile(data.resolve("base/5/16384").toFile(), "rw")) {
            file.seek(24);
            file.writeInt(Integer.reverseBytes(0xA953A953));
        }
        assertThat(estimate()).isGreaterThan(2048 * MB);
    }

    private long estimate() {
        return CompilerChoice.estimateBytes(ClusterLocation.of(data));
    }

    private void sparse(String name, long bytes) throws IOException {
        Files.createDirectories(data.resolve(name).getParent());
        try (RandomAccessFile file = new RandomAccessFile(data.resolve(name).toFile(), "rw")) {
            file.setLength(bytes);
        }
    }
}
