package io.coldvac.fault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coldvac.engine.custody.FollowerPlan;
import io.coldvac.engine.custody.Recovery;
import io.coldvac.engine.custody.WriteSession;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.fence.Fence;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.page.ScanOptions;
import io.coldvac.engine.wal.UnloggedMarker;
import io.coldvac.engine.wal.record.WalCompression;
import io.coldvac.engine.work.WorkControl;
import io.coldvac.testing.Postgres;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The fence by itself, which is cheap enough to crash at every step in every build. */
class FenceTest {
    private static final Path DATA = SimulatedStorage.DATA_DIRECTORY;
    private static final String LOCK_FILE = "postmaster.pid";
    private static final String RECORD = Fence.DIRECTORY + "/fence";
    private static final int CUTS_PER_POINT = 12;

    private final SimulatedStorage storage = Specimen.of(Postgres.newest()).storage();
    private final ControlFile admitted = control(storage);
    private final ControlFile finished = admitted.withNextFullXid(admitted.nextFullXid() + 1);

    @Test
    void survivesACrashAtEveryStepAndAtEveryStepOfItsRecovery() {
        SplittableRandom random = new SplittableRandom(Effort.SEED);
        List<SimulatedStorage> moments = momentsOf(
                storage, () -> Fence.raise(storage, DATA, admitted, false).lift(finished));
        assertThat(moments).hasSizeGreaterThan(10);

        for (SimulatedStorage moment : moments) {
            for (SimulatedStorage crashed : crashesOf(moment, CUTS_PER_POINT, random)) {
                for (SimulatedStorage inRecovery :
                        momentsOf(crashed, () -> Recovery.recover(crashed, SimulatedStorage.LOCATION))) {
                    crashesOf(inRecovery, 1, random).forEach(this::recoverAndRequireNoTrace);
                }
                recoverAndRequireNoTrace(crashed);
            }
        }
    }

    @Test
    void survivesAnErrorAtEveryStep() {
        int steps = momentsOf(
                                storage,
                                () -> Fence.raise(storage, DATA, admitted, false)
                                        .lift(admitted))
                        .size()
                - 1;
        for (int step = 0; step < steps; step++) {
            AtomicInteger countdown = new AtomicInteger(step);
            SimulatedStorage failing = storage.copy().observe(step, operation -> {
                if (operation.changesAnything() && countdown.getAndDecrement() == 0) {
                    throw new IOException("Input/output error");
                }
            });

            assertFails(ErrorCode.IO_ERROR, "Input/output error", () -> {
                try (WriteSession session = begin(failing, new WorkControl())) {
                    session.commit(admitted.limits(), _ -> {});
                }
            });

            assertThat(Fence.hasTraces(failing, DATA))
                    .as("after an error at step %d", step)
                    .isFalse();
            assertThat(control(failing.afterPowerCut(Loss.ALL, new SplittableRandom(0))))
                    .isEqualTo(admitted);
        }
    }

    @Test
    void costsSixSyncs() {
        List<Operation> operations = new ArrayList<>();
        try (WriteSession session = begin(storage.observe(0, operations::add), new WorkControl())) {
            session.openStore(
                    new FollowerPlan(FollowerPlan.Fate.REPLAY, UnloggedMarker.MINIMAL_WAL_LEVEL, List.of()),
                    WalCompression.OFF,
                    _ -> admitted.nextXid());
            session.commit(admitted.limits(), _ -> {});
        }

        assertThat(operations)
                .filteredOn(operation -> operation.kind() == Operation.Kind.SYNC)
                .hasSize(6);
        assertThat(control(storage)).isEqualTo(admitted);
    }

    @Test
    void leavesTheServersTemporaryDirectoryAsItWas() throws IOException {
        Path temporary = DATA.resolve("base/pgsql_tmp");
        storage.createDirectory(temporary);

        Fence fence = Fence.raise(storage, DATA, admitted, false);
        assertThat(storage.list(temporary)).singleElement().asString().contains("coldvac recover");
        fence.lift(admitted);

        assertThat(storage.list(temporary)).isEmpty();
    }

    @Test
    void leavesAServersLockFileAlone() {
        byte[] theirs = "4711\n".getBytes(StandardCharsets.US_ASCII);
        storage.put(LOCK_FILE, theirs);

        assertFails(ErrorCode.SERVER_RUNNING, "running", () -> Fence.raise(storage, DATA, admitted, false));

        assertThat(storage.bytes(LOCK_FILE)).isEqualTo(theirs);
        assertThat(Fence.hasTraces(storage, DATA)).isFalse();
    }

    @Test
    void refusesAClusterThatChangedAfterAdmission() {
        assertFails(ErrorCode.IMAGE_CHANGED, "changed", () -> Fence.raise(storage, DATA, finished, false));

        assertThat(control(storage)).isEqualTo(admitted);
        assertThat(Fence.hasTraces(storage, DATA)).isFalse();
    }

    @Test
    void doesNotReplayOverAControlFileThatSomeoneElseWrote() {
        Fence fence = Fence.raise(storage, DATA, admitted, false);
        storage.put(ControlFile.PATH, Arrays.copyOf(finished.toSector(), ControlFile.FILE_BYTES));

        assertFails(ErrorCode.IMAGE_CHANGED, ControlFile.PATH, () -> fence.lift(admitted));
        assertThat(Fence.resume(storage, DATA)).isEmpty();
        assertThat(control(storage)).isEqualTo(finished);
    }

    @Test
    void mendsATornControlFileWhileItsLockFileStands() {
        Fence.raise(storage, DATA, admitted, false);
        byte[] torn = storage.bytes(ControlFile.PATH);
        torn[16] = ControlFile.STATE_SHUT_DOWN;
        storage.put(ControlFile.PATH, torn);

        recoverAndRequireNoTrace(storage);
    }

    @Test
    void staysUpIfItsRecordIsLost() {
        Fence.raise(storage, DATA, admitted, false);
        storage.remove(RECORD);

        assertFails(ErrorCode.RECOVERY_FAILED, RECORD, () -> Recovery.recover(storage, SimulatedStorage.LOCATION));
        assertThat(control(storage).state()).isEqualTo(ControlFile.STATE_FENCED);
    }

    @Test
    void refusesALaterFormatByName() {
        Fence.raise(storage, DATA, admitted, false);
        byte[] record = storage.bytes(RECORD);
        record[8] = 3;
        storage.put(RECORD, record);

        assertFails(
                ErrorCode.UNSUPPORTED_FORMAT,
                "format version 3",
                () -> Recovery.recover(storage, SimulatedStorage.LOCATION));
        assertThat(storage.bytes(RECORD)).isEqualTo(record);
    }

    @Test
    void aJobThatLostItsLeaseWritesNothingMore() {
        WorkControl control = new WorkControl();
        WriteSession session = begin(storage, control);
        control.setWriteGuard(() -> {
            throw new ColdvacException(ErrorCode.LEASE_LOST, "The job has moved.");
        });

        List<SimulatedStorage> moments = momentsOf(storage, () -> {
            assertFails(ErrorCode.LEASE_LOST, "moved", () -> session.commit(admitted.limits(), _ -> {}));
            assertFails(ErrorCode.LEASE_LOST, "coldvac recover", session::close);
        });

        assertThat(moments).as("only the state at the end").hasSize(1);
        assertThat(Fence.isUp(storage, DATA)).isTrue();
    }

    @Test
    void aJobNeverLiftsTheFenceOfItsSuccessor() {
        WriteSession paused = begin(storage, new WorkControl());
        Recovery.recover(storage, SimulatedStorage.LOCATION);
        Fence.raise(storage, DATA, admitted, false);

        assertFails(ErrorCode.IMAGE_CHANGED, Fence.DIRECTORY, () -> paused.commit(admitted.limits(), _ -> {}));
        assertFails(ErrorCode.IMAGE_CHANGED, Fence.DIRECTORY, paused::close);
        assertThat(Fence.isUp(storage, DATA)).isTrue();
    }

    private WriteSession begin(Storage on, WorkControl control) {
        return WriteSession.begin(on, SimulatedStorage.LOCATION, admitted, ScanOptions.DEFAULT, control);
    }

    private void recoverAndRequireNoTrace(SimulatedStorage crashed) {
        Recovery.recover(crashed, SimulatedStorage.LOCATION);
        SimulatedStorage durable = crashed.afterPowerCut(Loss.ALL, new SplittableRandom(0));
        assertThat(Fence.hasTraces(crashed, DATA)).isFalse();
        assertThat(durable.content(LOCK_FILE)).isEmpty();
        assertThat(control(durable)).isIn(admitted, finished);
    }

    /** The state before each write and sync of {@code action}, and after the last. */
    private static List<SimulatedStorage> momentsOf(SimulatedStorage on, Runnable action) {
        List<SimulatedStorage> moments = new ArrayList<>();
        on.observe(0, operation -> {
            if (operation.changesAnything()) {
                moments.add(on.copy());
            }
        });
        action.run();
        moments.add(on.observe(0, _ -> {}).copy());
        return moments;
    }

    private static List<SimulatedStorage> crashesOf(SimulatedStorage moment, int powerCuts, SplittableRandom random) {
        return Stream.concat(
                        Stream.of(moment.copy()),
                        Stream.generate(() -> moment.afterPowerCut(Loss.TORN, random))
                                .limit(powerCuts))
                .toList();
    }

    private static ControlFile control(SimulatedStorage of) {
        return ControlFile.parse(of.bytes(ControlFile.PATH));
    }

    private static void assertFails(ErrorCode code, String words, Runnable action) {
        assertThatThrownBy(action::run)
                .hasMessageContaining(words)
                .isInstanceOfSatisfying(
                        ColdvacException.class, e -> assertThat(e.code()).isEqualTo(code));
    }
}
