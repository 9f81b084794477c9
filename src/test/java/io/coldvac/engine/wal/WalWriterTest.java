package io.coldvac.engine.wal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.format.FrozenLimits;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.log.Batch;
import io.coldvac.engine.relation.RelationFile;
import io.coldvac.engine.relation.TableRef;
import io.coldvac.engine.wal.record.FullPageImages;
import io.coldvac.engine.wal.record.RecordType;
import io.coldvac.engine.wal.record.WalCompression;
import io.coldvac.engine.wal.record.WalDialect;
import io.coldvac.testing.FileTrees;
import io.coldvac.testing.Postgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class WalWriterTest {
    private static final String VERSIONS = "io.coldvac.testing.Postgres#tested";
    private static final String FORMATS = "io.coldvac.testing.Postgres#formats";
    private static final int MARK = 77;
    private static final Map<Postgres, WalRig> BASES = new HashMap<>();

    private static WalRig rig(Postgres postgres) {
        return BASES.computeIfAbsent(postgres, WalRig::create).copy();
    }

    @AfterAll
    static void removeBases() {
        BASES.values().forEach(WalRig::close);
        BASES.clear();
    }

    @ParameterizedTest
    @MethodSource(FORMATS)
    void postgresReadsEveryRecordAndGoesOnAfterThem(Postgres postgres) throws IOException {
        try (WalRig rig = rig(postgres);
                WalWriter writer = rig.writer()) {
            long bytes = WalRig.append(writer, rig.marked(0, rig.blocks(), MARK));
            WalRig.append(writer, Batch.ofTruncation(rig.table, rig.blocks()));
            WalRig.append(writer, Batch.ofEndOfTable(rig.table));
            ControlFile finished = writer.finish(rig.control.limits());
            rig.lift(finished);

            List<WalDump.Entry> records = rig.dump(finished);
            assertThat(records.stream().map(WalDump.Entry::kind).distinct())
                    .containsExactly(
                            "Btree/REUSE_PAGE",
                            "Standby/LOCK",
                            "XLOG/FPI",
                            "Storage/TRUNCATE",
                            "XLOG/CHECKPOINT_SHUTDOWN");
            assertThat(records).hasSize(4 + Math.ceilDiv(rig.blocks(), 32));
            assertThat(bytes).isBetween(2L << 20, WalWriter.estimateBytes(rig.blocks()));
            assertThat(finished.nextFullXid()).isEqualTo(rig.control.nextFullXid() + 1);
            for (long lsn = rig.oldEnd(); lsn < finished.checkpointLsn(); lsn += 1 << 20) {
                Path marker = rig.layout().archiveStatus().resolve(rig.layout().segmentName(lsn) + ".ready");
                boolean filled = lsn >> 20 < finished.checkpointLsn() >> 20;
                assertThat(Files.exists(marker)).as(marker.toString()).isEqualTo(filled);
            }
            assertThat(rig.layout().segmentPath(finished.checkpointLsn())).hasSize(1 << 20);

            rig.cluster.start().sql("insert into t values (0)");
            assertThat(rig.cluster.crash().start().sql("select count(*) from t"))
                    .isEqualTo("20001");
        }
    }

    /** A record may end anywhere on a page or in a segment, and the checkpoint may straddle either boundary. */
    @ParameterizedTest
    @MethodSource(FORMATS)
    void theCheckpointMayLieAcrossOrEndAtASegmentBoundary(Postgres postgres) throws IOException {
        for (int room : new int[] {0, 8, 64, 120}) {
            try (WalRig rig = rig(postgres)) {
                ControlFile finished;
                try (WalStream stream = new WalStream(
                        WalRig.STORAGE, rig.layout(), WalPosition.afterCheckpoint(rig.layout(), rig.control))) {
                    padTo(stream, rig, rig.layout().segmentStart(rig.oldEnd()) + (2 << 20) - room);
                    finished = WalEnding.checkpoint(stream, rig.control);
                }
                rig.writer().close();
                rig.lift(finished);

                WalRig next = rig.reread();
                try (WalWriter writer = next.writer()) {
                    WalRig.append(writer, next.marked(0, 1, MARK));
                    ControlFile second = writer.finish(next.control.limits());
                    assertThat(rig.dump(second)).anyMatch(record -> record.lsn() == finished.checkpointLsn());
                }
                // The second job is forgotten, so PostgreSQL starts from the checkpoint at the boundary.
                next.lift(finished);
                rig.cluster.start().sql("insert into t values (0)");
                assertThat(rig.cluster.crash().start().sql("select count(*) from t"))
                        .isEqualTo("20001");
            }
        }
    }

    /** Appends images of a size that is chosen to end at {@code target}, which lies on a segment's last page. */
    private static void padTo(WalStream stream, WalRig rig, long target) {
        while (stream.position().end() < target) {
            long left = target - stream.nextRecordStart();
            int imageBytes = (int) (left > 6000 ? 3000 : left) - 56;
            Batch batch = rig.marked(0, 1, MARK);
            batch.page(0).setLower(24);
            batch.page(0).setUpper(Page.BYTES - imageBytes + 24);
            try (FullPageImages images = new FullPageImages(WalDialect.of(rig.control.version()), WalCompression.OFF)) {
                stream.append(images.encode(RecordType.FULL_PAGE_IMAGES, batch, new int[] {0}, new byte[0]));
            }
        }
        assertThat(stream.position().end()).isEqualTo(target);
    }

    /** The names of segments depend on their size, and differ most beyond the first 4 GB. */
    @ParameterizedTest
    @CsvSource({"1, 000000010000000100000FFF", "64, 00000001000000010000003F"})
    void segmentsOfAnySizeAreNamedAsPostgresNamesThem(int megabytes, String lastOfItsLog) throws IOException {
        try (WalRig base = rig(Postgres.newest())) {
            base.cluster.tool("pg_resetwal", "--wal-segsize", megabytes, "-l", lastOfItsLog, "-D", base.data());
            WalRig rig = base.reread();
            try (WalWriter writer = rig.writer()) {
                Batch batch = rig.marked(0, 32, MARK);
                for (long bytes = 0; bytes <= (long) megabytes << 20; ) {
                    bytes += WalRig.append(writer, batch);
                }
                ControlFile finished = writer.finish(rig.control.limits());
                rig.lift(finished);
                assertThat(rig.dump(finished).getLast().lsn()).isGreaterThan(2L << 32);
            }
            assertThat(rig.cluster
                            .configure("min_wal_size = 128MB", "max_wal_size = 1GB")
                            .start()
                            .sql("select count(*) from t"))
                    .isEqualTo("20000");
        }
    }

    @Test
    void aJobThatChangesNothingWritesNothing() throws IOException {
        try (WalRig rig = rig(Postgres.newest())) {
            var before = rig.cluster.fingerprint();
            try (WalWriter writer = rig.writer()) {
                assertThat(WalRig.append(writer, Batch.ofEndOfTable(rig.table))).isZero();
                writer.sync();
                assertThat(writer.finish(rig.control.limits())).isEqualTo(rig.control);
            }
            assertThat(rig.recover()).isEqualTo(rig.control);
            assertThat(rig.cluster.fingerprint()).isEqualTo(before);
        }
    }

    /** That is all that is left to do for a job whose first attempt died just before its checkpoint. */
    @Test
    void advancedLimitsAloneGetACheckpoint() throws IOException {
        try (WalRig rig = rig(Postgres.newest());
                WalWriter writer = rig.writer()) {
            FrozenLimits limits = new FrozenLimits(rig.control.nextXid(), 1, 1, 1);
            ControlFile finished = writer.finish(limits);
            assertThat(rig.dump(finished)).hasSize(1);
            assertThat(finished.limits()).isEqualTo(limits);
            assertThat(finished.nextFullXid()).isEqualTo(rig.control.nextFullXid());
        }
    }

    @Test
    void theBytesDependOnTheBatchesAndNotOnTheSyncs() throws IOException {
        try (WalRig one = rig(Postgres.newest());
                WalRig other = rig(Postgres.newest());
                WalWriter seldom = one.writer();
                WalWriter often = other.writer()) {
            for (int from = 0; from + 7 < one.blocks(); from += 7) {
                WalRig.append(seldom, one.marked(from, 7, MARK));
                WalRig.append(often, other.marked(from, 7, MARK));
                often.sync();
            }
            seldom.sync();
            assertThat(FileTrees.fingerprint(other.wal())).isEqualTo(FileTrees.fingerprint(one.wal()));
        }
    }

    @ParameterizedTest
    @MethodSource(VERSIONS)
    void withMinimalWalThereAreNoLocksAndNoMarkers(Postgres postgres) throws IOException {
        try (WalRig rig = WalRig.create(postgres, "wal_level = minimal", "max_wal_senders = 0");
                WalWriter writer = rig.writer()) {
            rig.appendTable(writer, 32, MARK);
            ControlFile finished = writer.finish(rig.control.limits());
            rig.lift(finished);

            assertThat(rig.dump(finished).stream().map(WalDump.Entry::kind).distinct())
                    .containsExactly("XLOG/FPI", "XLOG/CHECKPOINT_SHUTDOWN");
            assertThat(finished.nextFullXid()).isEqualTo(rig.control.nextFullXid());
            assertThat(rig.layout().archiveStatus()).isEmptyDirectory();
            assertThat(rig.cluster.start().sql("select count(*) from t")).isEqualTo("20000");
        }
    }

    @Test
    void locksAreReleasedInGroupsThatFitAStandby() throws IOException {
        try (WalRig rig = rig(Postgres.newest());
                WalWriter writer = rig.writer()) {
            RelationFile t = rig.table;
            for (int i = 0; i < 100; i++) {
                TableRef ref = new TableRef(t.table().database(), 50_000 + i, false);
                RelationFile other = new RelationFile(t.locator(), t.path(), t.name(), true, ref);
                WalRig.append(
                        writer, Batch.ofPages(other, ForkType.MAIN, false, new int[] {0}, new Page[] {rig.page(0)}));
                WalRig.append(writer, Batch.ofEndOfTable(other));
            }
            Map<String, Long> counts = rig.dump(writer.finish(rig.control.limits())).stream()
                    .collect(Collectors.groupingBy(WalDump.Entry::kind, Collectors.counting()));
            assertThat(counts)
                    .containsEntry("Standby/LOCK", 100L)
                    .containsEntry("Standby/RUNNING_XACTS", 3L)
                    .containsEntry("Btree/REUSE_PAGE", 1L);
        }
    }

    @Test
    void aSpareSegmentThatACopySharesIsReplacedAndTheLastOneIsRefused() throws IOException {
        try (WalRig rig = rig(Postgres.newest())) {
            Path spare = rig.layout().segmentPath(rig.oldEnd() + (1 << 20));
            Files.deleteIfExists(spare);
            Path elsewhere = Files.write(rig.cluster.directory().resolve("spare"), new byte[1 << 20]);
            Files.createLink(spare, elsewhere);
            try (WalWriter writer = rig.writer()) {
                rig.appendTable(writer, 32, MARK);
                rig.dump(writer.finish(rig.control.limits()));
            }
            assertThat(elsewhere).hasBinaryContent(new byte[1 << 20]);

            Files.createLink(
                    rig.cluster.directory().resolve("last"), rig.layout().segmentPath(rig.oldEnd()));
            assertThatThrownBy(rig::writer).hasMessageContaining("hard link");
        }
    }

    @ParameterizedTest
    @MethodSource(VERSIONS)
    void theOldCheckpointIsToldApartFromAResetADamagedAndAMissingOne(Postgres postgres) throws IOException {
        try (WalRig rig = rig(postgres)) {
            assertThat(status(rig)).isEqualTo(ShutdownCheckpoint.Status.VALID);
            rig.cluster.tool("pg_resetwal", "-D", rig.data());
            WalRig reset = rig.reread();
            assertThat(status(reset)).isEqualTo(ShutdownCheckpoint.Status.RESET);

            reset.overwrite(reset.control.checkpointLsn() + 60, new byte[] {-1, -2});
            assertThat(status(reset)).isEqualTo(ShutdownCheckpoint.Status.INVALID);
            Files.delete(reset.layout().segmentPath(reset.control.checkpointLsn()));
            assertThat(status(reset)).isEqualTo(ShutdownCheckpoint.Status.ABSENT);
            assertThatThrownBy(reset::writer)
                    .isInstanceOfSatisfying(
                            ColdvacException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.WAL_UNAVAILABLE));
        }
    }

    private static ShutdownCheckpoint.Status status(WalRig rig) {
        return ShutdownCheckpoint.read(WalRig.STORAGE, rig.wal(), rig.control).status();
    }
}
