package io.coldvac.fault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coldvac.engine.check.CheckRequest;
import io.coldvac.engine.custody.Recovery;
import io.coldvac.engine.custody.WalMode;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.fence.Fence;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.page.ScanOptions;
import io.coldvac.engine.vacuum.JobControl;
import io.coldvac.engine.vacuum.Vacuum;
import io.coldvac.engine.vacuum.request.VacuumOptions;
import io.coldvac.engine.vacuum.request.VacuumRequest;
import io.coldvac.engine.vacuum.result.RelationResult;
import io.coldvac.engine.vacuum.result.VacuumResult;
import io.coldvac.engine.verify.Verifier;
import io.coldvac.engine.work.WorkControl;
import io.coldvac.testing.Postgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A shrink is injured at a write, a rename or a sync. Its bytes do not depend on the way there, so after recovery the
 * files of each table must be all as they were, or all as an unharmed job leaves them.
 */
class ShrinkCrashTest {
    private static final List<String> TABLES =
            List.of("with_btree", "with_bloom", "churned", "unlogged_rows", "with_gin");
    private static final int QUICK_POINTS = 20;

    /** Gives a stage of eight pages, so that these small tables take both kinds of step. */
    private static final ScanOptions SMALL_STAGE = new ScanOptions(0, 16, ScanOptions.RUN_BLOCKS, 32 * Page.BYTES);

    /** One job, and what it does when nothing goes wrong. */
    static final class Job {
        final Specimen specimen;
        final boolean segmented;
        final ScanOptions scan;
        final SimulatedStorage before;
        final SimulatedStorage after;
        final List<Operation> changes = new ArrayList<>();

        /** The one with many segments is serial and has checksums; the others run tables side by side. */
        Job(boolean segmented, ScanOptions scan) {
            this.scan = scan;
            this.specimen = Specimen.of(segmented ? Postgres.newest() : Postgres.oldest());
            this.segmented = segmented;
            this.before = segmented ? specimen.segmented() : specimen.storage();
            SimulatedStorage clean = before.copy().observe(0, operation -> {
                if (operation.changesAnything()) {
                    changes.add(operation);
                }
            });
            VacuumResult result = run(clean, new JobControl());
            assertThat(result.failures()).isEmpty();
            assertThat(result.relations())
                    .filteredOn(table -> table.name().startsWith("public."))
                    .extracting(RelationResult::mode)
                    .containsOnly("full");
            assertThat(clean.openHandles()).isEmpty();
            this.after = clean.afterPowerCut(Loss.ALL, new SplittableRandom(0));
        }

        VacuumResult run(SimulatedStorage storage, JobControl control) {
            VacuumOptions options = VacuumOptions.builder()
                    .full(true)
                    .processToast(false)
                    .wal(WalMode.NONE)
                    .parallel(segmented ? 0 : 2)
                    .scan(scan)
                    .build();
            return new Vacuum(storage)
                    .run(new VacuumRequest(SimulatedStorage.LOCATION, "postgres", TABLES, options), control);
        }

        IntPredicate points(SplittableRandom random) {
            return Effort.spread(Effort.ALL_FAULTS ? Integer.MAX_VALUE : QUICK_POINTS, changes.size(), random);
        }

        /** The state just before the first operation of this kind. */
        SimulatedStorage killedBefore(Predicate<Operation> chosen) {
            SimulatedStorage storage = before.copy();
            List<SimulatedStorage> states = new ArrayList<>();
            run(
                    storage.observe(0, operation -> {
                        if (states.isEmpty() && chosen.test(operation)) {
                            states.add(storage.copy());
                        }
                    }),
                    new JobControl());
            return states.getFirst();
        }

        void recoverAndJudge(SimulatedStorage injured) {
            Recovery.recover(injured, SimulatedStorage.LOCATION);
            assertThat(injured.openHandles()).isEmpty();
            assertThat(Fence.hasTraces(injured, SimulatedStorage.DATA_DIRECTORY))
                    .isFalse();
            SimulatedStorage durable = injured.afterPowerCut(Loss.ALL, new SplittableRandom(0));
            assertThat(names(durable)).noneMatch(name -> name.startsWith("pgsql_tmp"));
            for (String table : TABLES) {
                Map<String, Integer> found = filesOf(durable, table);
                assertThat(found).as(table).isIn(filesOf(before, table), filesOf(after, table));
                if (!table.equals("unlogged_rows") && !found.equals(filesOf(before, table))) {
                    assertThat(checkpointOf(durable))
                            .as("the end of the followers' marker")
                            .isGreaterThan(checkpointOf(before));
                }
            }
        }

        private static long checkpointOf(SimulatedStorage storage) {
            return ControlFile.parse(storage.bytes(ControlFile.PATH)).checkpointLsn();
        }

        private String directory() {
            return specimen.file("churned").replaceFirst("\\d+$", "");
        }

        private List<String> names(SimulatedStorage storage) {
            try {
                return storage.list(SimulatedStorage.DATA_DIRECTORY.resolve(directory()));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        /** A hash of every segment of every fork of the table and its indexes. */
        Map<String, Integer> filesOf(SimulatedStorage storage, String table) {
            List<String> mainForks = Stream.concat(
                            Stream.of(specimen.file(table)),
                            specimen.indexes().stream()
                                    .filter(index -> index.table().equals(table))
                                    .map(Specimen.Relation::file))
                    .toList();
            String directory = directory();
            Map<String, Integer> files = new TreeMap<>();
            for (String name : names(storage)) {
                if (mainForks.stream().anyMatch((directory + name)::startsWith)) {
                    files.put(name, Arrays.hashCode(storage.bytes(directory + name)));
                }
            }
            return files;
        }

        @Override
        public String toString() {
            return specimen.postgres()
                    + (segmented ? ", in segments" : scan.equals(SMALL_STAGE) ? ", side by side" : ", as one group");
        }
    }

    private static final List<Job> JOBS =
            List.of(new Job(true, SMALL_STAGE), new Job(false, SMALL_STAGE), new Job(false, ScanOptions.DEFAULT));

    private static boolean movesFirstPage(Operation operation) {
        return operation.kind() == Operation.Kind.WRITE
                && operation.path().endsWith(JOBS.getFirst().specimen.file("with_btree"));
    }

    static List<Job> jobs() {
        return JOBS;
    }

    @ParameterizedTest
    @MethodSource("jobs")
    void anUnharmedJobIsDurableAndSound(Job job) {
        CheckRequest scope = new CheckRequest(SimulatedStorage.LOCATION, "postgres", TABLES, ScanOptions.DEFAULT);
        assertThat(new Verifier(job.after.copy()).run(scope, new WorkControl()).findings())
                .isEmpty();
        assertThat(job.changes)
                .as("staged steps")
                .anyMatch(change -> change.toString()
                        .matches(
                                job.scan.equals(SMALL_STAGE)
                                        ? ".*-moved-[1-9]\\d*-staged-[1-9].*"
                                        : ".*-moved-0-staged-[1-9].*"));
    }

    @ParameterizedTest
    @MethodSource("jobs")
    void recoveryFinishesEachTableThatWasBegun(Job job) {
        SplittableRandom random = new SplittableRandom(Effort.SEED);
        Cases cases = new Cases("Crashes of a shrink, " + job);
        IntPredicate chosen = job.points(random);
        SimulatedStorage storage = job.before.copy();
        List<Moment> moments = new ArrayList<>();
        AtomicInteger point = new AtomicInteger();
        job.run(
                storage.observe(0, operation -> {
                    if (operation.changesAnything() && chosen.test(point.getAndIncrement())) {
                        moments.add(new Moment(point.get() - 1, operation, storage.copy()));
                    }
                }),
                new JobControl());
        for (Moment moment : moments) {
            for (Loss loss : List.of(Loss.ALL, Loss.TORN)) {
                cases.run(
                        "power cut, " + loss,
                        moment,
                        () -> job.recoverAndJudge(moment.state().afterPowerCut(loss, random)));
            }
            SimulatedStorage killed = moment.state().copy();
            RandomMoment inRecovery = new RandomMoment(killed, random);
            cases.run("kill", moment, () -> job.recoverAndJudge(killed.observe(0, inRecovery)));
            inRecovery
                    .afterPowerCut()
                    .ifPresent(again ->
                            cases.run("kill, and a power cut in recovery", moment, () -> job.recoverAndJudge(again)));
        }
        cases.finish();
    }

    @Test
    void recoveryBearsAPowerCutAtEachOfItsOwnSteps() {
        Job job = JOBS.getFirst();
        SplittableRandom random = new SplittableRandom(Effort.SEED);
        SimulatedStorage killed = job.killedBefore(ShrinkCrashTest::movesFirstPage);
        List<SimulatedStorage> states = new ArrayList<>();
        job.recoverAndJudge(killed.observe(0, operation -> {
            if (operation.changesAnything()) {
                states.add(killed.copy());
            }
        }));

        assertThat(states).hasSizeGreaterThan(30);
        states.forEach(state -> job.recoverAndJudge(state.afterPowerCut(Loss.TORN, random)));
    }

    /** The disk refuses one operation, or all from that one on. Either way the next run has to finish the work. */
    @ParameterizedTest
    @MethodSource("jobs")
    void aFailingDiskNeverOpensAHalfMovedTable(Job job) {
        IntPredicate chosen = job.points(new SplittableRandom(Effort.SEED));
        int tried = 0;
        for (int point = 0; point < job.changes.size(); point++) {
            if (!chosen.test(point)) {
                continue;
            }
            int first = point;
            int last = tried++ % 2 == 0 ? first : Integer.MAX_VALUE;
            AtomicInteger seen = new AtomicInteger();
            SimulatedStorage storage = job.before.copy().observe(Effort.SEED + point, operation -> {
                int number = operation.changesAnything() ? seen.getAndIncrement() : -1;
                if (number >= first && number <= last) {
                    throw new IOException("No space left on device");
                }
            });
            try {
                job.run(storage, new JobControl());
            } catch (ColdvacException e) {
                assertThat(e.code()).as(e.getMessage()).isIn(ErrorCode.DISK_FULL, ErrorCode.IO_ERROR);
            }
            job.recoverAndJudge(storage.copy());
        }
    }

    @Test
    void theNextJobFinishesTheTableAndItsFigures() {
        Job job = JOBS.getFirst();
        SimulatedStorage killed = job.killedBefore(ShrinkCrashTest::movesFirstPage);
        assertThat(Fence.isUp(killed, SimulatedStorage.DATA_DIRECTORY)).isTrue();

        VacuumResult result = job.run(killed, new JobControl());

        assertThat(result.failures()).isEmpty();
        assertThat(result.relations().getFirst().shrinkSkipReason()).isEqualTo("it would not get smaller");
        assertThat(job.filesOf(killed, "with_btree")).isEqualTo(job.filesOf(job.after, "with_btree"));
    }

    @Test
    void indexesThatWereWrittenBeforeTheIntentAreRemoved() {
        Job job = JOBS.getFirst();
        SimulatedStorage killed =
                job.killedBefore(operation -> operation.toString().contains("draft-"));
        assertThat(job.names(killed)).anyMatch(name -> name.startsWith("pgsql_tmp_coldvac"));

        job.recoverAndJudge(killed);

        assertThat(job.filesOf(killed, "with_btree")).isEqualTo(job.filesOf(job.before, "with_btree"));
    }

    @Test
    void aCancellationWaitsForTheTable() {
        Job job = JOBS.getFirst();
        JobControl control = new JobControl();
        SimulatedStorage storage = job.before.copy().observe(0, operation -> {
            if (operation.toString().contains(Fence.INTENT_PREFIX)) {
                control.cancel();
            }
        });

        VacuumResult result = job.run(storage, control);

        assertThat(result.cancelled()).isTrue();
        assertThat(result.warnings()).anyMatch(warning -> warning.contains("public.with_btree was shrunk to the end"));
        assertThat(job.filesOf(storage, "with_btree")).isEqualTo(job.filesOf(job.after, "with_btree"));
        assertThat(job.filesOf(storage, "churned")).isEqualTo(job.filesOf(job.before, "churned"));
    }

    @Test
    void aDamagedIntentKeepsTheFenceUp() throws IOException {
        SimulatedStorage killed = JOBS.getFirst().killedBefore(ShrinkCrashTest::movesFirstPage);
        String intent = Fence.DIRECTORY + "/"
                + killed.list(SimulatedStorage.DATA_DIRECTORY.resolve(Fence.DIRECTORY)).stream()
                        .filter(name -> name.startsWith(Fence.INTENT_PREFIX))
                        .findFirst()
                        .orElseThrow();
        byte[] bytes = killed.bytes(intent);
        bytes[200] ^= 1;
        killed.put(intent, bytes);

        assertThatThrownBy(() -> Recovery.recover(killed, SimulatedStorage.LOCATION))
                .hasMessageContaining("is damaged");
        assertThat(Fence.isUp(killed, SimulatedStorage.DATA_DIRECTORY)).isTrue();
    }
}
