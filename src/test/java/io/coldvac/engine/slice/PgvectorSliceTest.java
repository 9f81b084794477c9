package io.coldvac.engine.slice;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.check.CheckProgress;
import io.coldvac.engine.check.CheckRequest;
import io.coldvac.engine.custody.WalMode;
import io.coldvac.engine.inspect.InspectResult;
import io.coldvac.engine.inspect.Inspector;
import io.coldvac.engine.io.FileStorage;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.engine.layout.SliceManifest;
import io.coldvac.engine.page.ScanOptions;
import io.coldvac.engine.vacuum.JobControl;
import io.coldvac.engine.vacuum.Vacuum;
import io.coldvac.engine.vacuum.request.VacuumOptions;
import io.coldvac.engine.vacuum.request.VacuumRequest;
import io.coldvac.engine.vacuum.result.VacuumResult;
import io.coldvac.engine.verify.Verifier;
import io.coldvac.engine.work.WorkControl;
import io.coldvac.testing.Engine;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.Scratch;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The distance of an HNSW index is in catalogs that other indexes do not need. */
class PgvectorSliceTest {
    private static final Storage STORAGE = new FileStorage();

    /** A slot is free for a new row only once every index has let go of it. */
    private static final String SLOTS_IN_USE = """
            select count(*) from generate_series(0, pg_relation_size('%1$s') / 8192 - 1) block,
                heap_page_items(get_raw_page('%1$s', block)) where lp_flags <> 0""";

    private static final String NEAREST = """
            set enable_seqscan = off; set ivfflat.probes = 3;
            select array(select id from graph order by v <-> '[0.2,0.1,0.4]' limit 5);
            select array(select id from lists order by v <-> '[0.2,0.1,0.4]' limit 5);""";

    @AutoClose
    private static final TestCluster BASE = TestCluster.initdb(Postgres.withPgvector());

    private static final String NEAREST_BEFORE = fill();

    @AutoClose
    private final Scratch scratch = Scratch.create();

    @AutoClose
    private final TestCluster origin = BASE.copy();

    private final Path slice = scratch.resolve("slice");

    private static String fill() {
        String nearest = BASE.start().sql("""
                create extension vector; create extension pageinspect;
                create table graph as
                    select id, array[sin(id), cos(id * 1.7), sin(id * 0.31)]::vector(3) v from generate_series(1, 600) id;
                create table lists as table graph;
                create index on graph using hnsw (v vector_l2_ops);
                create index on lists using ivfflat (v) with (lists = 3);
                delete from graph where id % 3 = 0;
                delete from lists where id % 3 = 0;
                """ + NEAREST);
        BASE.stop();
        return nearest;
    }

    @Test
    void bothKindsOfIndexAreVacuumedInASlice() {
        export();

        assertThat(vacuumCheckAndApply().warnings()).isEmpty();

        assertThat(origin.sql(SLOTS_IN_USE.formatted("graph"))).isEqualTo("400");
    }

    @Test
    void inASliceWithoutOperatorClassesAnHnswIndexIsOfAnUnknownMethod() throws IOException {
        export();
        removeOperatorClasses();

        assertThat(vacuumCheckAndApply().warnings()).anyMatch(warning -> warning.contains("graph_v_idx (hnsw"));

        assertThat(origin.sql(SLOTS_IN_USE.formatted("graph"))).isEqualTo("600");
    }

    private void export() {
        SliceRequest request = new SliceRequest(Engine.location(origin), null, List.of("graph", "lists"));
        new SliceExport(STORAGE).toPath(request, slice, new WorkControl());
    }

    /** The first release cut slices without pg_amproc and pg_opclass. */
    private void removeOperatorClasses() throws IOException {
        SliceManifest manifest = SliceManifest.read(STORAGE, slice).orElseThrow();
        List<SliceManifest.Member> kept = new ArrayList<>();
        for (SliceManifest.Member file : manifest.files()) {
            if (file.path().matches("base/\\d+/(2603|2616)")) {
                Files.delete(slice.resolve(file.path()));
            } else {
                kept.add(file);
            }
        }
        SliceManifest older = new SliceManifest(
                manifest.origin(), manifest.database(), manifest.tables(), manifest.directories(), kept);
        Files.write(slice.resolve(SliceManifest.FILE), older.toBytes());
    }

    /** Leaves the origin running. */
    private VacuumResult vacuumCheckAndApply() {
        ClusterLocation location = ClusterLocation.of(slice);
        VacuumOptions options = VacuumOptions.builder().build();
        VacuumResult result =
                new Vacuum(STORAGE).run(new VacuumRequest(location, null, List.of(), options), new JobControl());
        assertThat(result.failures()).isEmpty();

        CheckRequest check = new CheckRequest(location, null, List.of(), ScanOptions.DEFAULT);
        assertThat(new Verifier(STORAGE).run(check, new WorkControl()).findings())
                .isEmpty();
        InspectResult report = new Inspector(STORAGE).run(check, new WorkControl(), new CheckProgress());
        assertThat(report.failures()).isEmpty();
        assertThat(report.bloat()).hasSize(2);

        new SliceApply(STORAGE, false).run(slice, Engine.location(origin), WalMode.FULL, new WorkControl());
        Engine.verify(origin, "postgres", "graph", "lists");
        assertThat(origin.start().sql(NEAREST)).isEqualTo(NEAREST_BEFORE);
        assertThat(origin.sql(SLOTS_IN_USE.formatted("lists"))).isEqualTo("400");
        return result;
    }
}
