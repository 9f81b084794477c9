package io.coldvac.service.job.queue;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class LeaseTest {
    private static final long SECOND = Duration.ofSeconds(1).toNanos();

    private final AtomicLong nanos = new AtomicLong();
    private final Lease lease = new Lease(Duration.ofSeconds(6), nanos::get);

    @Test
    void itsHolderDoubtsItAfterHalfTheTerm() {
        nanos.set(3 * SECOND - 1);
        assertThat(lease.isFresh()).isTrue();
        nanos.set(3 * SECOND);
        assertThat(lease.isFresh()).isFalse();
        lease.renew(() -> true);
        assertThat(lease.isFresh()).isTrue();
    }

    @Test
    void aRenewalWhoseAnswerCameAfterAPauseIsNotTrusted() {
        lease.renew(() -> nanos.addAndGet(10 * SECOND) > 0);

        assertThat(lease.isFresh()).isFalse();
        assertThat(lease.isLost()).isFalse();
    }

    @Test
    void aLostLeaseStaysLost() {
        lease.renew(() -> false);
        lease.renew(() -> true);

        assertThat(lease.isFresh()).isFalse();
    }
}
