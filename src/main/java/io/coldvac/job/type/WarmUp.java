package io.coldvac.job.type;

import static java.util.Objects.requireNonNull;

import io.coldvac.cluster.ClusterLocation;
import io.coldvac.image.SampleCluster;
import io.coldvac.job.JobOutcome;
import io.coldvac.job.JobProperties;
import io.coldvac.job.Rehearsal;
import io.coldvac.options.OptionParser;
import io.coldvac.storage.Storage;
import io.coldvac.vacuum.JobControl;
import io.coldvac.vacuum.Vacuum;
import io.coldvac.vacuum.VacuumOptions;
import io.coldvac.vacuum.VacuumRequest;
import io.coldvac.vacuum.VacuumResult;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;
import org.springframework.util.FileSystemUtils;

/**
 * Vacuums scratch copies of the sample after the start, so that the first real job finds its code compiled. A real job
 * stops it for good, since from then on it would only compete.
 */
@Component
public final class WarmUp implements DisposableBean {
    private static final Logger LOG = LoggerFactory.getLogger(WarmUp.class);
    private static final String PREFIX = "coldvac-warm-up-";
    private static final Pattern OWNER = Pattern.compile(PREFIX + "(\\d{1,18})-.*");
    private static final String DATABASE = "shop";
    private static final List<String> TABLES = List.of("events", "customers", "products", "stores", "orders");
    private static final int DRY_RUNS_PER_ROUND = 16;

    /** More than the 200 calls after which a method is compiled. */
    private static final int REHEARSALS = 260;

    private static final Duration STOP_WAIT = Duration.ofSeconds(10);

    /** One round for each; the compiler only prepares for branches that it has seen taken. */
    private static final List<Map<String, Object>> ROUNDS =
            List.of(Map.of("wal", "none"), Map.of("freeze", true), Map.of("heapVacuumWorkers", 1));

    private final Storage storage;
    private final ObjectProvider<Rehearsal> rehearsals;
    private final boolean enabled;
    private final Thread thread = Thread.ofPlatform().name("warm-up").daemon().unstarted(this::run);
    private volatile @Nullable JobControl current;
    private volatile boolean stopped;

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
    public void giveWay() {
        stopped = true;
        JobControl control = current;
        if (control != null) {
            control.cancel();
        }
    }

    @Override
    public void destroy() throws InterruptedException {
        giveWay();
        if (thread.isAlive() && !thread.join(STOP_WAIT)) {
            LOG.warn("The warm-up did not stop in time; the next start removes its files");
        }
    }

    private VacuumResult vacuum(VacuumRequest request) {
        JobControl control = new JobControl();
        current = control;
        if (stopped) {
            control.cancel();
        }
        control.checkCancelled();
        return new Vacuum(storage).run(request, control);
    }

    private void run() {
        long startNanos = System.nanoTime();
        try {
            Path temporary = Path.of(requireNonNull(System.getProperty("java.io.tmpdir")))
                    .toRealPath();
            removeLeftovers(temporary);
            for (int i = 0; i < ROUNDS.size(); i++) {
                if (stopped) {
                    return;
                }
                JobOutcome outcome =
                        round(temporary, OptionParser.parse(ROUNDS.get(i)).vacuum());
                if (i == 0) {
                    rehearse(outcome);
                }
            }
            LOG.info(
                    "Warmed up in {} ms",
                    Duration.ofNanos(System.nanoTime() - startNanos).toMillis());
        } catch (IOException | RuntimeException e) {
            if (!stopped) {
                LOG.warn("The warm-up failed, so the first job will be slower: {}", e.toString());
            }
        }
    }

    void rehearse(JobOutcome sample) {
        List<Rehearsal> parts = rehearsals.stream().toList();
        for (int i = 0; i < REHEARSALS && !stopped; i++) {
            parts.forEach(part -> part.rehearse(sample));
        }
    }

    JobOutcome round(Path temporary, VacuumOptions options) throws IOException {
        Path scratch = Files.createTempDirectory(
                temporary, PREFIX + ProcessHandle.current().pid() + "-");
        try {
            ClusterLocation location = ClusterLocation.of(SampleCluster.unpack(scratch));
            // Dry runs leave the bloat in place, so they can be repeated without the cost of another copy.
            VacuumOptions dry = options.toBuilder().dryRun(true).build();
            for (int i = 0; i < DRY_RUNS_PER_ROUND; i++) {
                vacuum(new VacuumRequest(location, DATABASE, TABLES, dry));
            }
            return VacuumJob.outcome(vacuum(new VacuumRequest(location, DATABASE, List.of(), options)));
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
