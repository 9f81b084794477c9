package io.coldvac.fault;

import static io.coldvac.fault.SimulatedStorage.DATA_DIRECTORY;
import static io.coldvac.fault.SimulatedStorage.LOCATION;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coldvac.engine.admission.Admission;
import io.coldvac.engine.catalog.Selection;
import io.coldvac.engine.custody.Admitted;
import io.coldvac.engine.custody.Custody;
import io.coldvac.engine.custody.FollowerPlan;
import io.coldvac.engine.custody.Recovery;
import io.coldvac.engine.custody.RollForward;
import io.coldvac.engine.custody.WalMode;
import io.coldvac.engine.custody.Work;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.fence.Fence;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.FrozenLimits;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.engine.page.PageStore;
import io.coldvac.engine.page.ScanOptions;
import io.coldvac.engine.work.WorkControl;
import io.coldvac.testing.Postgres;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** What a custody promises to any work, whatever that does. */
public class CustodyTest {
    private final SimulatedStorage storage = Specimen.of(Postgres.newest()).storage();

    /** Every recovery in the tests finds it, so it acts only on the storage that a test names. */
    public static final class Unfinished implements RollForward {
        private static final Map<Storage, UnaryOperator<ControlFile>> STEPS = new ConcurrentHashMap<>();

        @Override
        public ControlFile finish(Storage storage, ClusterLocation location, Fence fence, ControlFile control) {
            return STEPS.getOrDefault(storage, UnaryOperator.identity()).apply(control);
        }
    }

    private record Probe(Admitted admitted, Runnable body) implements Work {
        @Override
        public Terms terms() {
            return new Terms(new WorkControl(), ScanOptions.DEFAULT, WalMode.FULL, false);
        }

        @Override
        public Selection select() {
            return new Selection(List.of(), List.of(), List.of());
        }

        @Override
        public Footprint footprint() {
            return new Footprint(false, 0, 0, 0, 0);
        }

        @Override
        public FrozenLimits run(PageStore store, FollowerPlan followers) {
            body.run();
            return admitted.cluster().control().limits();
        }
    }

    @Test
    void oneCustodySpansSeveralWritesAndFencesEach() {
        List<Boolean> fenced = new ArrayList<>();
        Runnable look = () -> fenced.add(Fence.isUp(storage, DATA_DIRECTORY));
        try (Custody custody = Custody.exclusive(storage, LOCATION)) {
            for (int i = 0; i < 2; i++) {
                Admitted admitted = custody.recoverAndAdmit(new WorkControl());
                custody.write(admitted, new Probe(admitted, look));
                look.run();
            }
        }
        assertThat(fenced).containsExactly(true, false, true, false);
    }

    @Test
    void aReaderCannotWrite() {
        try (Custody custody = Custody.shared(storage, LOCATION)) {
            Admitted admitted = custody.admit();
            assertThatThrownBy(() -> custody.write(admitted, new Probe(admitted, () -> {})))
                    .isInstanceOf(IllegalStateException.class);
        }
        assertThat(Fence.hasTraces(storage, DATA_DIRECTORY)).isFalse();
    }

    @Test
    void theFenceStandsUntilUnfinishedWorkIsRolledForward() {
        ControlFile before = Admission.open(storage, LOCATION).control();
        ControlFile after = before.withNextFullXid(before.nextFullXid() + 1);
        Fence.raise(storage, DATA_DIRECTORY, before, false);
        try {
            Unfinished.STEPS.put(storage, _ -> {
                throw new ColdvacException(ErrorCode.DISK_FULL, "No room.");
            });
            assertThatThrownBy(() -> Recovery.recover(storage, LOCATION))
                    .hasMessageContainingAll("No room.", "coldvac recover");
            assertThat(Fence.isUp(storage, DATA_DIRECTORY)).isTrue();

            Unfinished.STEPS.put(storage, _ -> after);
            assertThat(Recovery.recover(storage, LOCATION)).isTrue();
        } finally {
            Unfinished.STEPS.remove(storage);
        }
        assertThat(Admission.assess(storage, LOCATION).control()).isEqualTo(after);
        assertThat(Fence.hasTraces(storage, DATA_DIRECTORY)).isFalse();
    }
}
