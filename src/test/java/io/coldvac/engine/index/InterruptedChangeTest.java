package io.coldvac.engine.index;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.tid.TidMap;
import io.coldvac.engine.vacuum.request.VacuumOptions;
import io.coldvac.testing.Engine;
import io.coldvac.testing.FileTrees;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Indexes in which a crash cut off a change of several steps. Each state is made by PostgreSQL itself: it recovers
 * from WAL that ends just before the change's next record.
 */
class InterruptedChangeTest {
    private static final long SEGMENT_BYTES = 16 << 20;
    private static final String CURRENT_SEGMENT = "select pg_walfile_name(pg_current_wal_insert_lsn())";
    private static final Pattern LSN = Pattern.compile("lsn: 0/([0-9A-F]+)");

    /** The record before which the WAL ends: the first to match {@code next} after the first to match {@code begun}. */
    enum Interruption {
        BTREE_LEAF_SPLIT(Specimen.BTREE_TALL, false, "SPLIT_. level:? 0", "Btree"),
        BTREE_INTERNAL_SPLIT(Specimen.BTREE_TALL, false, "SPLIT_. level:? 1", "Btree"),
        BTREE_HALF_DEAD_LEAF(Specimen.BTREE_PLAIN, true, "MARK_PAGE_HALFDEAD", "Btree"),
        BTREE_HALF_DEAD_BRANCH(Specimen.BTREE_TALL, true, "MARK_PAGE_HALFDEAD topparent:? \\d{1,6}\\b", "Btree"),
        GIN_SPLIT(Specimen.GIN_TREES, false, "Gin .*SPLIT .*isdata: T", "Gin"),
        GIN_UNLINKED_PENDING_PAGES(Specimen.GIN_PENDING, false, "INSERT_LISTPAGE", "Gin"),
        HASH_SPLIT(Specimen.HASH_MANY_BUCKETS, false, "SPLIT_ALLOCATE_PAGE", "SPLIT_COMPLETE"),
        HASH_SPLIT_CLEANUP(Specimen.HASH_MANY_BUCKETS, false, "SPLIT_COMPLETE", "Hash"),
        GIST_SPLIT(Specimen.GIST, false, "PAGE_SPLIT", "Gist");

        private final Specimen specimen;
        private final boolean duringVacuum;
        private final Pattern begun;
        private final String next;

        Interruption(Specimen specimen, boolean duringVacuum, String begun, String next) {
            this.specimen = specimen;
            this.duringVacuum = duringVacuum;
            this.begun = Pattern.compile(begun);
            this.next = next;
        }
    }

    @ParameterizedTest
    @EnumSource
    void vacuumsAroundItAndLeavesAnIndexThatTheServerCanUse(Interruption interruption) throws IOException {
        Specimen specimen = interruption.specimen;
        try (TestCluster server = interrupted(interruption)) {
            StoredIndex.Contents before = new StoredIndex(server.stop(), specimen.index()).read();
            assertThat(before.faults()).isEmpty();
            if (interruption.duringVacuum) {
                assertThat(before.figure("empty_pages")).isOne();
            }

            assertRewriteIsSound(server, specimen);
            server.start().sql("delete from %s where id %% 2000 <> 1".formatted(specimen.table()));
            Engine.vacuum(server.stop(), VacuumOptions.builder().build(), "postgres", specimen.table());
            StoredIndex.Contents after = new StoredIndex(server, specimen.index()).read();
            assertThat(after.faults()).isEmpty();
            if (interruption.duringVacuum) {
                assertThat(after.figure("empty_pages")).isZero();
            }

            // The new rows make the server finish the split, which amcheck would otherwise have to pass over.
            server.start().sql(specimen.insert(1, specimen.rows() * 5 / 4));
            ServerChecks.assertSound(server, specimen);
            server.sql("delete from %1$s where id %% 2 = 0; vacuum %1$s".formatted(specimen.table()));
            ServerChecks.assertSound(server, specimen);
        }
    }

    private static void assertRewriteIsSound(TestCluster stopped, Specimen specimen) throws IOException {
        try (TestCluster shrunk = stopped.copy().start()) {
            shrunk.sql("delete from %s where id %% 3 = 0".formatted(specimen.table()));
            TidMap map = ServerChecks.vacuumFull(shrunk, specimen.table());
            new StoredIndex(stopped, specimen.index()).rewrite(map, new StoredIndex(shrunk.stop(), specimen.index()));
            shrunk.start().sql(specimen.insert(1, specimen.rows() / 4));
            ServerChecks.assertSound(shrunk, specimen);
        }
    }

    /** A running server that has recovered to the middle of the change. */
    private static TestCluster interrupted(Interruption interruption) throws IOException {
        Specimen specimen = interruption.specimen;
        Postgres postgres = Postgres.newest();
        try (TestCluster origin =
                TestCluster.create(postgres, true, "wal_keep_size = 256MB").start()) {
            origin.sql(Specimen.SETUP + specimen.create() + (interruption.duringVacuum ? specimen.deleteSome() : ""));
            String[] start = origin.sql("checkpoint; select pg_current_wal_insert_lsn(); " + CURRENT_SEGMENT)
                    .split("\n", -1);
            TestCluster copy = TestCluster.copyOf(postgres, origin.dataDirectory());
            origin.sql(
                    interruption.duringVacuum
                            ? "vacuum " + specimen.table()
                            : specimen.insert(specimen.rows() + 1, specimen.rows() * 5 / 4));
            String lastSegment = origin.sql("checkpoint; " + CURRENT_SEGMENT);
            origin.stop();
            // Unless it is given segments, pg_waldump may take their size from one that is not yet written.
            String records = origin.tryTool("pg_waldump", "-s", start[0], start[1], lastSegment)
                    .out();
            Matcher end = LSN.matcher(records.lines()
                    .dropWhile(interruption.begun.asPredicate().negate())
                    .skip(1)
                    .filter(record -> record.contains(interruption.next))
                    .findFirst()
                    .orElseThrow());
            assertThat(end.find()).isTrue();

            Path wal = copy.dataDirectory().resolve("pg_wal");
            FileTrees.copy(origin.dataDirectory().resolve("pg_wal"), wal);
            spoilRecord(wal, Long.parseLong(end.group(1), 16));
            Files.delete(copy.dataDirectory().resolve("postmaster.pid"));
            return copy.start();
        }
    }

    private static void spoilRecord(Path wal, long lsn) throws IOException {
        Path segment = segment(wal, lsn / SEGMENT_BYTES);
        try (RandomAccessFile file = new RandomAccessFile(segment.toFile(), "rw")) {
            file.seek(lsn % SEGMENT_BYTES);
            file.write(new byte[(int) (SEGMENT_BYTES - lsn % SEGMENT_BYTES)]);
        }
        // A crash leaves no later WAL, and a job refuses a cluster that has some.
        for (long later = lsn / SEGMENT_BYTES + 1; Files.exists(segment(wal, later)); later++) {
            Files.delete(segment(wal, later));
        }
    }

    private static Path segment(Path wal, long number) {
        return wal.resolve("%08X%016X".formatted(1, number));
    }
}
