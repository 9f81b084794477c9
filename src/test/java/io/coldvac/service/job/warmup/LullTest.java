package io.coldvac.service.job.warmup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatRuntimeException;
import static org.awaitility.Awaitility.await;

import io.coldvac.engine.vacuum.JobControl;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class LullTest {
    @Test
    void aJobCancelsThePracticeAndTheLastToEndStartsAnotherLull() throws Exception {
        Lull lull = new Lull(Duration.ofMillis(1));
        assertThat(lull.await()).isTrue();
        JobControl practice = lull.nextControl();

        lull.jobBegan();
        lull.jobBegan();
        lull.jobEnded();

        assertThat(lull.isBroken()).isTrue();
        assertThatRuntimeException().isThrownBy(practice::checkCancelled);
        assertThatRuntimeException().isThrownBy(lull::nextControl);
        FutureTask<Boolean> next = waiting(lull);
        lull.jobEnded();
        assertThat(next.get()).isTrue();
        assertThat(lull.isBroken()).isFalse();
    }

    @Test
    void closingEndsTheWaitForQuiet() throws Exception {
        Lull lull = new Lull(Duration.ofDays(1));
        lull.jobBegan();
        lull.jobEnded();
        FutureTask<Boolean> next = waiting(lull);

        lull.close();

        assertThat(next.get()).isFalse();
        assertThat(lull.isBroken()).isTrue();
    }

    private static FutureTask<Boolean> waiting(Lull lull) {
        FutureTask<Boolean> next = new FutureTask<>(lull::await);
        Thread thread = Thread.ofPlatform().daemon().start(next);
        await().until(() -> thread.getState() == Thread.State.TIMED_WAITING);
        return next;
    }
}
