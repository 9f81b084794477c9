package io.coldvac.engine.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.check.CheckProgress;
import io.coldvac.engine.check.CheckRequest;
import io.coldvac.engine.io.FileStorage;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.engine.page.ScanOptions;
import io.coldvac.engine.slice.SliceExport;
import io.coldvac.engine.slice.SliceRequest;
import io.coldvac.engine.work.WorkControl;
import io.coldvac.testing.Engine;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class AdviceTest {
    private static final int PGVECTOR_VERSION = 28;

    @Test
    void fullIsOfferedOnlyWhereAJobWouldShrink() throws IOException {
        try (TestCluster cluster =
                TestCluster.create(Postgres.withPgvector(), false).start()) {
            String index = cluster.sql("""
                    create extension vector;
                    create table plain as
                        select id, array[id]::vector(1) v, repeat('x', 1800) pad from generate_series(1, 900) id;
                    create table decoded with (user_catalog_table) as table plain;
                    create table later as table plain;
                    create index on plain using ivfflat (v) with (lists = 1);
                    create index on later using ivfflat (v) with (lists = 1);
                    delete from plain where id < 890; delete from decoded where id < 890; delete from later where id < 890;
                    select pg_relation_filepath('later_v_idx')""");
            Path file = cluster.stop().dataDirectory().resolve(index);
            byte[] bytes = Files.readAllBytes(file);
            bytes[PGVECTOR_VERSION] = 2;
            Files.write(file, bytes);
            ClusterLocation whole = Engine.location(cluster);
            Path slice = cluster.directory().resolve("slice");
            new SliceExport(new FileStorage())
                    .toPath(new SliceRequest(whole, null, List.of("plain")), slice, new WorkControl());

            assertThat(rewriteOf(whole, "plain").vacuumFlags()).contains("--full");
            assertThat(rewriteOf(whole, "later").vacuumFlags()).isNull();
            assertThat(rewriteOf(whole, "decoded").vacuumFlags()).isNull();
            assertThat(rewriteOf(ClusterLocation.of(slice), "plain").vacuumFlags())
                    .isNull();
        }
    }

    private static Bloat rewriteOf(ClusterLocation location, String table) {
        CheckRequest request = new CheckRequest(location, "postgres", List.of(table), ScanOptions.DEFAULT);
        Bloat bloat = new Inspector(new FileStorage())
                .run(request, new WorkControl(), new CheckProgress())
                .bloat()
                .getFirst();
        assertThat(bloat.advice()).isEqualTo("full");
        return bloat;
    }
}
