package io.coldvac.service.job.warmup;

import static java.util.Objects.requireNonNull;

import io.coldvac.engine.custody.WalMode;
import io.coldvac.engine.io.Storage;
import io.coldvac.service.job.JobProperties;
import io.coldvac.service.job.queue.Rehearsal;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;
import org.springframework.util.FileSystemUtils;

/**
 * Vacuums scratch copies of a small cluster after the start, so that the first real job finds its code compiled. It gives
 * way to real jobs, and goes on when they have stopped coming.
 */
@Component
public final class WarmUp implements DisposableBean {
    private static final Logger LOG = LoggerFactory.getLogger(WarmUp.class);
    private static final String PREFIX = "coldvac-warm-up-";
    private static final Pattern OWNER = Pattern.compile(PREFIX + "(\\d{1,18})-.*");
    private static final int DRY_RUNS_PER_ROUND = 48;

    /** A service that is this busy has warmed itself. */
    private static final int TRIES_PER_ROUND = 5;

    private static final Duration QUIET = Duration.ofSeconds(10);

    /** The JVM first asks whether a method is due after 256 calls. */
    private static final int REHEARSALS = 260;

    private static final Duration STOP_WAIT = Duration.ofSeconds(10);

    /** The dry runs take turns, since the compiler only prepares for branches that it has seen taken. */
    private static final List<Map<String, Object>> DRY_RUNS =
            List.of(Map.of(), Map.of("freeze", true), Map.of("heapVacuumWorkers", 1));

    private final Storage storage;
    private final ObjectProvider<Rehearsal> rehearsals;
    private final boolean enabled;
    private final Thread thread = Thread.ofPlatform().name("warm-up").daemon().unstarted(this::run);
    private final Lull lull = new Lull(QUIET);

    WarmUp(Storage storage, ObjectProvider<Rehearsal> rehearsals, JobProperties settings) {
        this.rehearsals = rehearsals;
        this.storage = storage;
        this.enabled = settings.warmUp();
    }

    @EventListener(ApplicationReadyEvent.class)
    void start() {
        if (enabled) {
            thread.start();
        }
    }

    /** Returns at once. The round under way stops at its next run of pages. */
    public void jobBegan() {
        lull.jobBegan();
    }

    public void jobEnded() {
        lull.jobEnded();
    }

    @Override
    public void destroy() throws InterruptedException {
        lull.close();
        if (thread.isAlive() && !thread.join(STOP_WAIT)) {
            LOG.warn("The warm-up did not stop in time; the next start removes its files");
        }
    }

    private void run() {
        long startNanos = System.nanoTime();
        try {
            Path temporary = Path.of(requireNonNull(System.getProperty("java.io.tmpdir")))
                    .toRealPath();
            removeLeftovers(temporary);
            if (inALull(temporary, 0, WalMode.NONE) && inALull(temporary, REHEARSALS, WalMode.FULL)) {
                // Otherwise each of the first collections, in the middle of a job, would copy all that the start made.
                System.gc();
                LOG.info(
                        "Warmed up in {} ms",
                        Duration.ofNanos(System.nanoTime() - startNanos).toMillis());
            }
        } catch (IOException | RuntimeException e) {
            LOG.warn("The warm-up failed, so the first job will be slower: {}", e.toString());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Returns whether a round got to its end. */
    private boolean inALull(Path temporary, int rehearsalCount, WalMode wal) throws IOException, InterruptedException {
        for (int tries = 0; tries < TRIES_PER_ROUND && lull.await(); tries++) {
            try {
                round(temporary, DRY_RUNS_PER_ROUND, rehearsalCount, wal);
            } catch (RuntimeException e) {
                if (!lull.isBroken()) {
                    throw e;
                }
            }
            if (!lull.isBroken()) {
                return true;
            }
        }
        return false;
    }

    void round(Path temporary, int dryRuns, int rehearsalCount, WalMode wal) throws IOException {
        Path scratch = Files.createTempDirectory(
                temporary, PREFIX + ProcessHandle.current().pid() + "-");
        try {
            Practice practice = new Practice(storage, scratch, lull::nextControl);
            for (int i = 0; i < dryRuns; i++) {
                practice.dryRun(DRY_RUNS.get(i % DRY_RUNS.size()));
            }
            List<Rehearsal> parts = rehearsals.stream().toList();
            CompilerDirectives.compileAllThatIsDue(() -> {
                for (int i = 0; i < rehearsalCount; i++) {
                    Rehearsal.Sample sample = practice.tinyJob();
                    parts.forEach(part -> part.rehearse(sample));
                }
            });
            practice.write(Map.of("wal", wal.name()));
        } finally {
            FileSystemUtils.deleteRecursively(scratch);
        }
    }

    /** Follows no link, since anybody can put one into the temporary directory. */
    private static void deleteQuietly(Path leftover) {
        try {
            FileSystemUtils.deleteRecursively(leftover);
        } catch (IOException somebodyElses) {
            LOG.debug("Could not remove {}", leftover, somebodyElses);
        }
    }

    /** Of services that were killed in mid-round. In a container the last one had this one's process id. */
    static void removeLeftovers(Path temporary) throws IOException {
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(temporary, PREFIX + "*")) {
            for (Path entry : entries) {
                Matcher owner = OWNER.matcher(String.valueOf(entry.getFileName()));
                if (owner.matches()
                        && ProcessHandle.of(Long.parseLong(requireNonNull(owner.group(1))))
                                .filter(process -> !process.equals(ProcessHandle.current()))
                                .isEmpty()) {
                    deleteQuietly(entry);
                }
            }
        }
    }
}
