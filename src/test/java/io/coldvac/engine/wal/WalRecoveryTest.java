package io.coldvac.engine.wal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.fence.Fence;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.format.FrozenLimits;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.io.ForwardingStorage;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.io.StorageFile;
import io.coldvac.engine.kernel.PageChecksum;
import io.coldvac.engine.log.Batch;
import io.coldvac.testing.FileTrees;
import io.coldvac.testing.Postgres;
import java.io.IOException;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.SplittableRandom;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Logs that a crash has cut or torn. The fault tests do the same to whole jobs, at every write. */
class WalRecoveryTest {
    private static final int FIRST = 77;
    private static final int SECOND = 88;
    private static final int SECTOR_BYTES = 512;

    @AutoClose
    private static final WalRig BASE = WalRig.create(Postgres.newest());

    @AutoClose
    private final WalRig rig = BASE.copy();

    /** Leaves the whole table in the log as a crash does before the first sync has returned. */
    private static List<Batch> logUnsynced(WalRig rig, int pagesPerBatch, int mark) throws IOException {
        try (WalWriter writer = rig.writer()) {
            List<Batch> batches = rig.appendTable(writer, pagesPerBatch, mark);
            writer.sync();
            Files.write(bookmark(rig), new byte[0]);
            return batches;
        }
    }

    private static Path bookmark(WalRig rig) {
        return rig.data().resolve(Fence.DIRECTORY).resolve(Bookmark.NAME);
    }

    private static void dropSectorAt(WalRig rig, long lsn) throws IOException {
        byte[] stale = new byte[SECTOR_BYTES];
        Arrays.fill(stale, (byte) 0x55);
        rig.overwrite(lsn & -SECTOR_BYTES, stale);
    }

    @Test
    void replayGivesTheVeryPagesThatTheJobWouldHaveWritten() throws IOException {
        Batch batch = rig.marked(rig.blocks() - 2, 2, FIRST);
        batch.page(1)
                .bytes()
                .asSlice(batch.page(1).lower(), batch.page(1).gapBytes())
                .fill((byte) 9);
        Page map = Page.allocate();
        map.initialize(0);
        map.putU8(500, 3);
        try (WalWriter writer = rig.writer()) {
            WalRig.append(writer, batch);
            WalRig.append(
                    writer, Batch.ofPages(rig.table, ForkType.VISIBILITY_MAP, false, new int[] {0}, new Page[] {map}));
            WalRig.append(
                    writer,
                    Batch.ofPages(rig.table, ForkType.MAIN, false, new int[] {0}, new Page[] {Page.allocate()}));
            writer.sync();
        }
        rig.recover();

        for (int i = 0; i < 2; i++) {
            batch.page(i).setChecksum(PageChecksum.compute(batch.page(i), batch.block(i)));
            assertThat(rig.page(batch.block(i)).hasSameBytes(batch.page(i))).isTrue();
        }
        map.setChecksum(PageChecksum.compute(map, 0));
        assertThat(rig.table.segmentPath(ForkType.VISIBILITY_MAP, 0))
                .hasBinaryContent(map.bytes().toArray(ValueLayout.JAVA_BYTE));
        assertThat(rig.page(0).hasSameBytes(Page.allocate())).isTrue();
    }

    @Test
    void aTornLogYieldsTheWholeBatchesBeforeTheTear() throws IOException {
        SplittableRandom random = new SplittableRandom(4);
        for (int round = 0; round < 8; round++) {
            try (WalRig torn = BASE.copy()) {
                List<Batch> batches = logUnsynced(torn, 5, FIRST);
                int kept = random.nextInt(1, batches.size() - 1);
                long keptEnd = batches.get(kept - 1).page(0).lsn();
                dropSectorAt(
                        torn,
                        random.nextLong(
                                keptEnd + SECTOR_BYTES,
                                batches.get(kept).page(0).lsn() - 8));

                ControlFile recovered = torn.recover();

                assertThat(torn.countMarked(FIRST)).isEqualTo(5L * kept);
                assertThat(recovered.checkpointLsn()).isEqualTo(torn.layout().recordStart(keptEnd));
                assertThat(torn.dump(recovered)).hasSize(3 + kept);
                assertThat(recovered.nextFullXid()).isEqualTo(torn.control.nextFullXid() + 1);
                assertThat(WalTail.isClean(
                                WalRig.STORAGE, torn.layout(), torn.layout().recordEnd(recovered.checkpointLsn(), 114)))
                        .isTrue();
            }
        }
    }

    @Test
    void recoveryCanBeRepeatedAndPostgresStartsAfterIt() throws IOException {
        recoverTwiceAndStart(rig);
    }

    @Test
    void theLongerCheckpointOf19IsRecoveredToo() throws IOException {
        try (WalRig later = WalRig.create(Postgres.version(19))) {
            recoverTwiceAndStart(later);
        }
    }

    private static void recoverTwiceAndStart(WalRig rig) throws IOException {
        int blocks = rig.blocks();
        try (WalWriter writer = rig.writer()) {
            rig.appendTable(writer, 32, FIRST);
            WalRig.append(writer, Batch.ofTruncation(rig.table, blocks - 10));
            writer.sync();
        }
        ControlFile recovered = rig.recover();
        var files = rig.cluster.fingerprint();

        assertThat(rig.recover()).isEqualTo(recovered);
        assertThat(rig.cluster.fingerprint()).isEqualTo(files);
        assertThat(rig.blocks()).isEqualTo(blocks - 10);
        assertThat(rig.layout().archiveStatus().resolve(rig.layout().segmentName(rig.oldEnd()) + ".ready"))
                .exists();
        rig.lift(recovered);
        assertThat(rig.cluster.start().sql("select count(distinct (ctid::text::point)[0]) from t"))
                .isEqualTo(String.valueOf(blocks - 10));
    }

    @Test
    void aJobThatDiedAfterItsCheckpointKeepsItsLimits() throws IOException {
        ControlFile finished;
        try (WalWriter writer = rig.writer()) {
            rig.appendTable(writer, 32, FIRST);
            finished = writer.finish(new FrozenLimits(rig.control.nextXid(), 1, 1, 1));
        }
        assertThat(rig.recover()).isEqualTo(finished);
    }

    /** As in a copy of a fenced directory that shares its WAL with an original which has gone on. */
    @Test
    void aStaleBookmarkGivesNoRightToWhatAServerWroteSince() throws IOException {
        ControlFile finished;
        try (WalWriter writer = rig.writer()) {
            rig.appendTable(writer, 32, FIRST);
            finished = writer.finish(rig.control.limits());
        }
        Path bookmark = rig.data().resolve(Fence.DIRECTORY).resolve(Bookmark.NAME);
        byte[] copied = Files.readAllBytes(bookmark);
        rig.lift(finished);
        rig.cluster.start().sql("create table later as select 7 as id");
        rig.cluster.crash();
        Files.createDirectory(bookmark.getParent());
        Files.write(bookmark, copied);
        SortedMap<String, String> before = FileTrees.fingerprint(rig.wal());

        assertThatThrownBy(rig::recover).hasMessageContaining("WAL goes on");

        assertThat(FileTrees.fingerprint(rig.wal())).isEqualTo(before);
    }

    @Test
    void recordsOfAnEarlierAttemptAreNeitherReplayedNorErased() throws IOException {
        logUnsynced(rig, 5, FIRST);
        // As when a snapshot of the data directory is rolled back, and that of the WAL is not.
        rig.lift(rig.control);
        rig.writer().close();
        assertThat(rig.recover()).isEqualTo(rig.control);
        byte[] before = Files.readAllBytes(rig.layout().segmentPath(rig.oldEnd()));

        try (WalWriter writer = rig.writer()) {
            assertThatThrownBy(() -> WalRig.append(writer, rig.marked(0, 5, SECOND)))
                    .hasMessageContaining("WAL goes on");
        }
        assertThat(rig.layout().segmentPath(rig.oldEnd())).hasBinaryContent(before);
        assertThat(rig.countMarked(FIRST)).isZero();
    }

    @Test
    void aLogWithNoWholeRecordLeavesTheOldControlFile() throws IOException {
        logUnsynced(rig, 5, FIRST);
        rig.overwrite(rig.layout().recordStart(rig.oldEnd()), new byte[8]);

        assertThat(rig.recover()).isEqualTo(rig.control);
        assertThat(rig.countMarked(FIRST)).isZero();
        assertThat(WalTail.isClean(WalRig.STORAGE, rig.layout(), rig.oldEnd())).isTrue();
    }

    /** Its pages may be half written, so stopping at the damage would hide torn pages behind a clean checkpoint. */
    @Test
    void damageToTheSyncedLogIsAnErrorThatNamesThePlace() throws IOException {
        try (WalWriter writer = rig.writer()) {
            rig.appendTable(writer, 1, FIRST);
            writer.sync();
        }
        dropSectorAt(rig, rig.oldEnd() + 100_000);
        var wal = FileTrees.fingerprint(rig.wal());

        assertThatThrownBy(rig::recover)
                .isInstanceOfSatisfying(
                        ColdvacException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.RECOVERY_FAILED))
                .hasMessageContainingAll("pg_wal/0000", "block", "had been synced");
        assertThat(FileTrees.fingerprint(rig.wal())).isEqualTo(wal);
        assertThat(rig.countMarked(FIRST)).isZero();
    }

    @Test
    void pagesKnownToBeDurableAreNotReplayed() throws IOException {
        try (WalWriter writer = rig.writer()) {
            WalRig.append(writer, rig.marked(0, 5, FIRST));
            writer.sync();
            writer.durableThrough(Long.MAX_VALUE);
            WalRig.append(writer, rig.marked(5, 3, FIRST));
            writer.sync();
        }
        ControlFile recovered = rig.recover();

        assertThat(rig.countMarked(FIRST)).isEqualTo(3);
        assertThat(recovered.nextFullXid()).isEqualTo(rig.control.nextFullXid() + 1);
        assertThat(bookmark(rig)).hasSize(SECTOR_BYTES);
    }

    /** PostgreSQL would not start if it had to create that segment itself. */
    @Test
    void onAFullDiskTheServerGetsASpareSegment() throws IOException {
        logUnsynced(rig, 32, FIRST);
        Storage full = new ForwardingStorage(WalRig.STORAGE) {
            @Override
            protected StorageFile wrap(StorageFile file) {
                return file;
            }

            @Override
            public long usableBytes(Path directory) {
                return 0;
            }
        };

        ControlFile recovered = rig.recover(full);

        long end = ShutdownCheckpoint.read(WalRig.STORAGE, rig.wal(), recovered).endLsn();
        assertThat(rig.layout().segmentPath(end - 1 + (1 << 20))).hasBinaryContent(new byte[1 << 20]);
        rig.lift(recovered);
        rig.cluster.start().sql("select pg_switch_wal(); insert into t values (0)");
        assertThat(rig.cluster.crash().start().sql("select count(*) from t")).isEqualTo("20001");
    }

    @Test
    void aBookmarkOfALaterReleaseIsRefusedByName() throws IOException {
        logUnsynced(rig, 32, FIRST);
        ByteBuffer bytes = ByteBuffer.allocate(48).order(ByteOrder.LITTLE_ENDIAN);
        bytes.put("CWAL".getBytes(StandardCharsets.US_ASCII)).putInt(2);
        CRC32C crc = new CRC32C();
        crc.update(bytes.array(), 0, 44);
        Files.write(bookmark(rig), bytes.putInt(44, (int) crc.getValue()).array());

        assertThatThrownBy(rig::recover).hasMessageContaining("format version 2");
    }
}
