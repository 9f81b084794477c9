package io.coldvac.fault;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.custody.WalMode;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.verify.Verifier;
import io.coldvac.engine.work.WorkControl;
import io.coldvac.testing.Postgres;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Jobs on more files than they have descriptors for. */
class OpenFilesTest {
    /** A store's own sixteen, the logs and the lock. */
    private static final int MOST_HANDLES = 24;

    private final Scenario segmented = new Scenario(Postgres.newest(), WalMode.NONE, false, false);

    @Test
    void aJobKeepsToItsDescriptorsAndGivesBackWhatItBorrowed() {
        SimulatedStorage plenty = segmented.specimen().segmented();
        int spare = plenty.spareDescriptors().availablePermits();
        SimulatedStorage few = segmented.storage();

        assertThat(peakHandles(plenty, () -> segmented.run(plenty))).isGreaterThan(2 * MOST_HANDLES);
        assertThat(plenty.spareDescriptors().availablePermits()).isEqualTo(spare);
        assertThat(peakHandles(few, () -> new Verifier(few).run(segmented.scope(), new WorkControl())))
                .isLessThanOrEqualTo(MOST_HANDLES);
        assertThat(peakHandles(few, () -> segmented.run(few))).isLessThanOrEqualTo(MOST_HANDLES);
        Judge.of(segmented).requireFinished(few);
    }

    @ParameterizedTest
    @EnumSource(WalMode.class)
    void aFailedFsyncOfAFileThatGivesUpItsDescriptorFailsTheJobAndLosesNothing(WalMode wal) {
        Scenario scenario = new Scenario(Postgres.newest(), wal, false, false);
        SimulatedStorage storage = scenario.storage();
        AtomicInteger evictions = new AtomicInteger();
        storage.observe(Effort.SEED, operation -> {
            if (operation.kind() == Operation.Kind.SYNC && isEvicting() && evictions.getAndIncrement() == 0) {
                throw new IOException("Input/output error");
            }
        });

        List<ColdvacException> failures = IoErrorTest.failuresOf(scenario, storage);

        assertThat(evictions).hasValue(1);
        assertThat(failures).isNotEmpty().allMatch(failure -> failure.code() == ErrorCode.IO_ERROR);
        assertThat(storage.openHandles()).isEmpty();
        Judge.of(scenario).judgeDurableState(storage);
    }

    private static boolean isEvicting() {
        return StackWalker.getInstance()
                .walk(frames -> frames.anyMatch(frame -> frame.getMethodName().equals("evict")));
    }

    private static int peakHandles(SimulatedStorage storage, Runnable job) {
        AtomicInteger peak = new AtomicInteger();
        storage.observe(0, _ -> peak.accumulateAndGet(storage.openHandles().size(), Math::max));
        job.run();
        return peak.get();
    }
}
