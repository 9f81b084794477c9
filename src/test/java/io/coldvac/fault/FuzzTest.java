package io.coldvac.fault;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.coldvac.engine.check.CheckProgress;
import io.coldvac.engine.check.CheckRequest;
import io.coldvac.engine.custody.Recovery;
import io.coldvac.engine.custody.WalMode;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.fence.Fence;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.inspect.Inspector;
import io.coldvac.engine.page.ScanOptions;
import io.coldvac.engine.vacuum.JobControl;
import io.coldvac.engine.vacuum.Vacuum;
import io.coldvac.engine.vacuum.request.IndexCleanup;
import io.coldvac.engine.vacuum.request.VacuumOptions;
import io.coldvac.engine.vacuum.request.VacuumRequest;
import io.coldvac.engine.verify.Finding;
import io.coldvac.engine.verify.Verifier;
import io.coldvac.testing.Postgres;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Damaged input gives a result, or an error that says where the damage is. It never gives a hang, an internal error, a
 * leak, a huge allocation, or a write to the page that is blamed.
 */
class FuzzTest {
    /** A case takes milliseconds; this only tells a hang from a busy machine. */
    private static final int TIME_CAP_SECONDS = 120;

    private static final long ALLOCATION_CAP_BYTES = 128L << 20;
    private static final int CRASHES = 10;
    private static final List<String> CATALOGS =
            List.of("pg_class", "pg_class", "pg_class", "pg_index", "pg_database", "pg_namespace", "pg_am");
    private static final List<String> SMALL_FILES = List.of(
            "pg_xact/0000",
            "pg_multixact/offsets/0000",
            "pg_multixact/members/0000",
            "PG_VERSION",
            "postgresql.auto.conf");

    private enum Target {
        HEAP_PAGE(22),
        INDEX_PAGE(44),
        MAP_PAGE(3),
        CATALOG_PAGE(14),
        CONTROL_FILE(4),
        SMALL_FILE(4),
        WORK_DIRECTORY(9);

        private final int percent;

        Target(int percent) {
            this.percent = percent;
        }

        static Target at(int percentile) {
            int left = percentile;
            for (Target target : values()) {
                left -= target.percent;
                if (left < 0) {
                    return target;
                }
            }
            throw new IllegalArgumentException("the shares must add up to 100");
        }
    }

    @ParameterizedTest
    @MethodSource("io.coldvac.testing.Postgres#tested")
    void damagedInputGivesAResultOrNamesTheDamage(Postgres postgres) {
        Specimen specimen = Specimen.of(postgres);
        List<SimulatedStorage> crashes = crashesOf(postgres);
        Cases cases = new Cases("Mutations, " + postgres);
        ExecutorService thread =
                Executors.newSingleThreadExecutor(Thread.ofPlatform().daemon().factory());
        try {
            for (int number = Effort.FIRST_MUTATION; number < Effort.FIRST_MUTATION + Effort.MUTATIONS; number++) {
                SplittableRandom random = new SplittableRandom(Effort.SEED << 32 | number);
                Target target = Target.at(random.nextInt(100));
                cases.run(
                        target.name(),
                        "case " + number,
                        () -> capped(thread, () -> new Trial(specimen, crashes, random).run(target)));
            }
        } finally {
            thread.shutdownNow();
        }
        cases.finish();
    }

    private static void capped(ExecutorService thread, Runnable trial) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        Future<Long> allocated = thread.submit(() -> {
            long before = threads.getCurrentThreadAllocatedBytes();
            trial.run();
            return threads.getCurrentThreadAllocatedBytes() - before;
        });
        try {
            assertThat(allocated.get(TIME_CAP_SECONDS, TimeUnit.SECONDS))
                    .as("bytes allocated")
                    .isLessThan(ALLOCATION_CAP_BYTES);
        } catch (ExecutionException e) {
            throw new AssertionError(String.valueOf(e.getCause()), e.getCause());
        } catch (TimeoutException | InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    /** Jobs that were killed at various points, with and without WAL. */
    private static List<SimulatedStorage> crashesOf(Postgres postgres) {
        return Stream.of(WalMode.values())
                .map(wal -> new Scenario(postgres, wal, false, false))
                .flatMap(scenario -> Moment.of(scenario, CRASHES, scenario.random()).stream())
                .map(Moment::state)
                .filter(state -> state.content(Fence.DIRECTORY + "/fence").isPresent())
                .toList();
    }

    /** One mutated input, and the jobs that read it. They run serially, so a case repeats exactly. */
    private static final class Trial {
        private final Specimen specimen;
        private final List<SimulatedStorage> crashes;
        private final SplittableRandom random;
        private final Mutator mutator;

        Trial(Specimen specimen, List<SimulatedStorage> crashes, SplittableRandom random) {
            this.specimen = specimen;
            this.crashes = crashes;
            this.random = random;
            this.mutator = new Mutator(random);
        }

        void run(Target target) {
            SimulatedStorage storage =
                    target == Target.WORK_DIRECTORY ? mutator.pick(crashes).copy() : specimen.storage();
            String table = mutator.pick(Specimen.TABLES);
            switch (target) {
                case HEAP_PAGE -> mutator.mutatePage(storage, specimen.file(table));
                case INDEX_PAGE -> {
                    Specimen.Relation index = mutator.pick(specimen.indexes());
                    table = index.table();
                    mutator.mutatePage(storage, index.file());
                }
                case MAP_PAGE -> {
                    table = "settled";
                    mutator.mutatePage(storage, specimen.file(table) + mutator.pick(List.of("_vm", "_fsm")));
                }
                case CATALOG_PAGE -> mutator.mutatePage(storage, specimen.file(mutator.pick(CATALOGS)));
                case CONTROL_FILE ->
                    mutateSealed(
                            storage,
                            ControlFile.PATH,
                            Seals.controlCrc(specimen.postgres().major()));
                case SMALL_FILE -> {
                    table = "churned";
                    mutateSmallFile(storage);
                }
                case WORK_DIRECTORY -> {
                    mutateWorkDirectory(storage);
                    recover(storage);
                    return;
                }
            }
            readAndVacuum(storage, table, target);
        }

        private void mutateSealed(SimulatedStorage storage, String file, int crcAt) {
            byte[] bytes = mutator.mutateBytes(storage.bytes(file), crcAt);
            storage.put(file, random.nextInt(8) == 0 ? bytes : Seals.prefix(bytes, crcAt));
        }

        private void mutateSmallFile(SimulatedStorage storage) {
            if (random.nextInt(3) == 0) {
                String map = mutator.pick(List.of("global/1262", specimen.file("pg_class")))
                        .replaceFirst("\\d+$", "pg_filenode.map");
                mutateSealed(storage, map, specimen.postgres().major() >= 16 ? 520 : 504);
            } else {
                String file = mutator.pick(SMALL_FILES);
                storage.put(file, mutator.mutateBytes(storage.bytes(file), 256));
            }
        }

        private void mutateWorkDirectory(SimulatedStorage storage) {
            List<String> files = Stream.of("fence", "wal", "journal-0", "journal-1", "journal-0", "journal-1")
                    .map(name -> Fence.DIRECTORY + "/" + name)
                    .filter(file -> storage.content(file).isPresent())
                    .toList();
            String file = mutator.pick(files);
            if (file.endsWith("fence") || file.endsWith("wal")) {
                mutateSealed(storage, file, file.endsWith("wal") ? 44 : 536);
            } else {
                byte[] bytes =
                        mutator.mutateBytes(storage.bytes(file), mutator.pick(List.of(24, 600, Integer.MAX_VALUE)));
                storage.put(file, random.nextInt(4) == 0 ? bytes : Seals.journal(bytes));
            }
        }

        private static void recover(SimulatedStorage storage) {
            boolean fenced = Fence.isUp(storage, SimulatedStorage.DATA_DIRECTORY);
            List<ColdvacException> failures = failuresOf(storage, () -> {
                Recovery.recover(storage, SimulatedStorage.LOCATION);
                return List.of();
            });
            assertThat(Fence.isUp(storage, SimulatedStorage.DATA_DIRECTORY))
                    .as("fenced")
                    .isEqualTo(fenced && !failures.isEmpty());
        }

        private void readAndVacuum(SimulatedStorage storage, String table, Target target) {
            CheckRequest check =
                    new CheckRequest(SimulatedStorage.LOCATION, "postgres", List.of(table), ScanOptions.DEFAULT);
            if (random.nextInt(4) == 0) {
                failuresOf(
                        storage,
                        () -> new Inspector(storage)
                                .run(check, serial(), new CheckProgress())
                                .failures());
            }
            List<Finding> findings = verify(storage, check);
            SimulatedStorage before = storage.copy();

            List<ColdvacException> failures = vacuum(storage, table);

            assertThat(storage.content("postmaster.pid")).as("the fence").isEmpty();
            for (ColdvacException failure : failures) {
                // A broken link shows only once both its ends have been read, and by then they have lost dead entries.
                if (target != Target.INDEX_PAGE
                        || findings.stream().anyMatch(finding -> blamesPage(finding, failure))) {
                    requireUnwritten(before, storage, failure);
                }
            }
            if (findings.isEmpty() && target == Target.HEAP_PAGE) {
                // What servers before 9.0 left is no damage, although the vacuum refuses it.
                assertThat(failures)
                        .as("damage that verify missed")
                        .allMatch(failure -> failure.getMessage().contains("9.0"));
                if (random.nextInt(4) == 0) {
                    assertThat(verify(storage, check))
                            .as("damage that the vacuum made")
                            .isEmpty();
                }
            }
        }

        private static List<Finding> verify(SimulatedStorage storage, CheckRequest check) {
            List<Finding> findings = new ArrayList<>();
            failuresOf(storage, () -> {
                findings.addAll(new Verifier(storage).run(check, serial()).findings());
                return List.of();
            });
            return findings;
        }

        private List<ColdvacException> vacuum(SimulatedStorage storage, String table) {
            VacuumOptions options = VacuumOptions.builder()
                    .wal(random.nextInt(4) == 0 ? WalMode.FULL : WalMode.NONE)
                    .freeze(random.nextBoolean())
                    .dryRun(random.nextInt(10) == 0)
                    .indexCleanup(IndexCleanup.ON)
                    .build();
            VacuumRequest request = new VacuumRequest(SimulatedStorage.LOCATION, "postgres", List.of(table), options);
            return failuresOf(
                    storage, () -> new Vacuum(storage).run(request, serial()).failures());
        }

        private static boolean blamesPage(Finding finding, ColdvacException failure) {
            return finding.type() == Finding.Type.PAGE_STRUCTURE
                    && failure.getMessage().endsWith(finding.message());
        }

        private static JobControl serial() {
            JobControl control = new JobControl();
            control.setWorkerLimit(1);
            return control;
        }

        private static void requireUnwritten(
                SimulatedStorage before, SimulatedStorage after, ColdvacException failure) {
            String file = failure.file();
            Long block = failure.block();
            if (file != null && block != null && !Arrays.equals(page(before, file, block), page(after, file, block))) {
                throw new AssertionError("the vacuum wrote to the page of: " + failure.getMessage());
            }
        }

        private static byte[] page(SimulatedStorage storage, String file, long block) {
            Content content = storage.content(file).orElse(Content.EMPTY);
            byte[] page = new byte[(block + 1) * Page.BYTES <= content.size() ? Page.BYTES : 0];
            content.read(MemorySegment.ofArray(page), block * Page.BYTES);
            return page;
        }

        private static List<ColdvacException> failuresOf(
                SimulatedStorage storage, Supplier<List<ColdvacException>> job) {
            List<ColdvacException> failures;
            try {
                failures = job.get();
            } catch (ColdvacException e) {
                failures = List.of(e);
            }
            failures.forEach(Trial::requireClear);
            assertThat(storage.openHandles()).isEmpty();
            return failures;
        }

        private static void requireClear(ColdvacException failure) {
            boolean needsFile =
                    failure.code().kind() == ErrorCode.Kind.DAMAGED || failure.code() == ErrorCode.RECOVERY_FAILED;
            boolean needsBlock =
                    failure.code() == ErrorCode.CORRUPT_PAGE || failure.code() == ErrorCode.CHECKSUM_MISMATCH;
            if (failure.code().kind() == ErrorCode.Kind.FAILURE
                    || (needsFile && failure.file() == null)
                    || (needsBlock && failure.block() == null)) {
                throw new AssertionError("unclear " + failure.code() + ": " + failure.getMessage(), failure);
            }
        }
    }
}
