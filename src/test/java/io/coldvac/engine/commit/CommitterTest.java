package io.coldvac.engine.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.io.FileStorage;
import io.coldvac.engine.io.ForwardingFile;
import io.coldvac.engine.io.ForwardingStorage;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.io.StorageFile;
import io.coldvac.engine.kernel.PageChecksum;
import io.coldvac.engine.log.Batch;
import io.coldvac.engine.log.Logs;
import io.coldvac.engine.log.RedoLog;
import io.coldvac.engine.log.RunBuffer;
import io.coldvac.engine.log.Target;
import io.coldvac.engine.work.WorkControl;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The log and the file note each step in one list. Batches move only at a flush and each waits for the one before, so
 * the list is the same whichever threads take the steps. The timeout only ends a deadlock.
 */
@ParameterizedClass(name = "in memory: {0}")
@ValueSource(booleans = {true, false})
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class CommitterTest {
    private static final int BUFFERS = 3;
    private static final long FIRST_LSN = 1000;

    private final boolean inMemory;
    private final List<String> steps = new CopyOnWriteArrayList<>();
    private final List<Integer> doubted = new CopyOnWriteArrayList<>();
    private final WorkControl control = new WorkControl();
    private final BufferBudget buffers = new BufferBudget((long) BUFFERS * RunBuffer.BYTES, control.io());
    private volatile String failsOnce = "";
    private volatile long fillsTheLog;
    private volatile long heardDurable;
    private Target fork;
    private Committer committer;

    CommitterTest(boolean inMemory) {
        this.inMemory = inMemory;
    }

    private final RedoLog log = new RedoLog() {
        @Override
        public Entry encode(Batch batch) {
            return () -> {
                step("append " + batch.sequence());
                batch.setLsn(FIRST_LSN + batch.sequence());
                batch.page(0).setLsn(batch.lsn());
                return 1;
            };
        }

        @Override
        public void sync() throws IOException {
            step("sync log");
        }

        @Override
        public long needsDurable(Batch batch) {
            return batch.sequence() == fillsTheLog ? batch.sequence() - 1 : 0;
        }

        @Override
        public void durableThrough(long sequence) {
            heardDurable = sequence;
        }
    };

    private final Storage storage = new ForwardingStorage(new FileStorage()) {
        @Override
        protected StorageFile wrap(StorageFile file) {
            return new ForwardingFile(file) {
                @Override
                public void write(MemorySegment memory, long position) throws IOException {
                    step("write " + position / Page.BYTES);
                    super.write(memory, position);
                }

                @Override
                public void sync() throws IOException {
                    step("sync file");
                }
            };
        }
    };

    private void step(String step) throws IOException {
        steps.add(step);
        if (step.equals(failsOnce)) {
            failsOnce = "";
            throw new IOException("injected");
        }
    }

    @BeforeEach
    void open(@TempDir Path directory) throws IOException {
        fork = Targets.of(storage, Files.write(directory.resolve("16384"), new byte[8 * Page.BYTES]), true);
        Logs logs = new Logs(log, null, () -> steps.add("preface"), control.io());
        committer = new Committer(storage, logs, buffers, control, true, 4, inMemory);
    }

    @AfterEach
    void everyBufferComesBack() {
        committer.close();
        fork.segments.close();
        List<RunBuffer> free =
                Stream.generate(buffers::tryAcquire).limit(BUFFERS).toList();
        assertThat(free).doesNotContainNull();
        free.forEach(buffers::release);
    }

    private void enqueue(int... blocks) {
        for (int block : blocks) {
            Batch batch = Batch.ofSlots(fork, true, buffers.acquire(), new int[] {block}, new int[] {0});
            batch.page(0).clear();
            batch.page(0).setUpper(Page.BYTES);
            batch.onDoubt((doubtful, _) -> doubted.add(doubtful));
            committer.enqueue(batch.encodeFor(committer.logOf(fork.relation)));
        }
    }

    private void settle() {
        committer.flush(false);
        committer.settle();
    }

    @Test
    void batchesShareOneSyncOfTheLogBeforeAnyIsWritten() {
        enqueue(5, 2);
        committer.flush(false);
        committer.drain();

        assertThat(steps).containsExactly("preface", "append 1", "append 2", "sync log", "write 5", "write 2");
        assertThat(committer.isDurable(fork)).isFalse();
        assertThat(heardDurable).isZero();

        committer.settle();

        assertThat(steps).endsWith("write 2", "sync file");
        assertThat(committer.isDurable(fork)).isTrue();
        assertThat(heardDurable).isEqualTo(2);
    }

    @Test
    void aReadSeesTheLastBatchWithAChecksumThatCoversItsLsn() {
        enqueue(5, 5);
        committer.flush(true);
        Page page = Page.allocate();

        committer.read(fork, 5, page.bytes(), fork.lastSequence);

        assertThat(page.lsn()).isEqualTo(FIRST_LSN + 2).isEqualTo(committer.highestLsn());
        assertThat(page.checksum()).isEqualTo(PageChecksum.compute(page, 5));
    }

    @Test
    void aFullLogIsReusedOnlyOnceItsPagesAreDurable() {
        fillsTheLog = 2;
        enqueue(5, 2);

        settle();

        assertThat(String.join(", ", steps))
                .isEqualTo("preface, append 1, sync log, write 5, sync file, append 2, sync log, write 2, sync file");
    }

    @ParameterizedTest
    @ValueSource(strings = {"append 1", "append 2", "sync log", "write 5", "write 2", "sync file"})
    void nothingFollowsAFailedStepThoughItWouldNowSucceed(String failing) {
        failsOnce = failing;
        enqueue(5, 2);

        assertThatThrownBy(this::settle).hasMessageContaining("injected");
        assertThatThrownBy(this::settle).hasMessageContaining("injected");
        committer.close();

        assertThat(steps).endsWith(failing).containsOnlyOnce(failing);
        assertThat(committer.isDurable(fork)).isFalse();
        assertThat(heardDurable).isZero();
        assertThat(doubted)
                .containsExactlyInAnyOrderElementsOf(
                        switch (failing) {
                            case "sync file" -> List.<Integer>of();
                            case "write 2" -> List.of(2);
                            default -> List.of(5, 2);
                        });
    }

    @Test
    void aJobThatMayNoLongerWriteLogsNothing() {
        ColdvacException lost = new ColdvacException(ErrorCode.LEASE_LOST, "lost");
        control.setWriteGuard(() -> {
            throw lost;
        });
        enqueue(5);

        assertThatThrownBy(this::settle).isSameAs(lost);

        assertThat(steps).isEmpty();
    }

    @Test
    void closingDropsWhatWasNotLogged() {
        enqueue(5);

        committer.close();

        assertThat(steps).isEmpty();
        assertThat(doubted).containsExactly(5);
    }
}
