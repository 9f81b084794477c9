package io.coldvac.engine.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coldvac.engine.commit.CommitOrder.Queued;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.io.FileStorage;
import io.coldvac.engine.log.Batch;
import io.coldvac.engine.log.RunBuffer;
import io.coldvac.engine.log.Target;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The timeout only ends a deadlock. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class CommitOrderTest {
    private final CommitOrder order = new CommitOrder();

    /** Returns once another thread is waiting for the batch. */
    private FutureTask<Long> waiterFor(long sequence) {
        FutureTask<Long> task = new FutureTask<>(() -> {
            order.awaitApplied(sequence);
            return order.applied();
        });
        Thread thread = Thread.ofPlatform().daemon().start(task);
        while (thread.getState() != Thread.State.WAITING && !task.isDone()) {
            Thread.onSpinWait();
        }
        assertThat(task).isNotDone();
        return task;
    }

    @Test
    void aBatchWaitsForItsOwnForkUnlessAScanMadeIt() {
        Target one = Targets.of(new FileStorage(), Path.of("base", "1"), true);
        Target other = Targets.of(new FileStorage(), Path.of("base", "2"), true);
        RunBuffer buffer = RunBuffer.take();
        order.add(Batch.ofTruncation(one, 9, 8));
        order.add(Batch.ofTruncation(other, 9, 8));
        order.add(Batch.ofRun(one, 0, buffer, 1));
        order.add(Batch.ofEndOfTable(one.relation));
        order.add(Batch.ofSlots(one, true, buffer, new int[] {0}, new int[] {0}));
        order.add(Batch.ofTruncation(other, 8, 7));
        buffer.giveBack();

        List<Queued> taken = order.takeWaiting();

        assertThat(taken).extracting(queued -> queued.batch().sequence()).containsExactly(1L, 2L, 3L, 4L, 5L, 6L);
        assertThat(taken).extracting(Queued::after).containsExactly(0L, 0L, 0L, 0L, 3L, 2L);
        assertThat(order.takeWaiting()).isEmpty();
        assertThat(order.last()).isEqualTo(6);
    }

    @Test
    void aBatchCountsAsAppliedOnlyWithAllBeforeIt() throws Exception {
        order.markApplied(3);
        order.markApplied(5);
        order.markApplied(1);
        assertThat(order.applied()).isEqualTo(1);
        FutureTask<Long> waiter = waiterFor(3);

        order.markApplied(2);

        assertThat(waiter.get()).isEqualTo(3);
    }

    @Test
    void theFirstFailureWakesWaitersAndStays() {
        ColdvacException first = new ColdvacException(ErrorCode.LEASE_LOST, "first");
        order.markApplied(1);
        FutureTask<Long> waiter = waiterFor(2);

        order.fail(first);
        order.fail(new IllegalStateException("second"));

        assertThatThrownBy(waiter::get).cause().isSameAs(first);
        assertThatThrownBy(() -> order.awaitApplied(1)).isSameAs(first);
    }
}
