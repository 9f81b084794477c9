package io.coldvac.bench;

import io.coldvac.engine.archive.TreeSync;
import io.coldvac.engine.archive.Trees;
import io.coldvac.engine.check.CheckRequest;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.engine.page.ScanOptions;
import io.coldvac.engine.verify.Verifier;
import io.coldvac.service.experiment.Measurement;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A built workload, from which each run takes a fresh copy. */
final class Fixture implements Closeable {
    static final String DATABASE = "postgres";

    private final Bench bench;
    private final Workload workload;
    private final Path original;
    private final Path copy;

    Fixture(Bench bench, Workload workload) throws IOException {
        this.bench = bench;
        this.workload = workload;
        original = bench.directory().resolve("original");
        copy = bench.directory().resolve("copy");
        bench.log("building " + workload.name());
        bench.postgres().initdb(original);
        Map<String, String> variables = new HashMap<>(workload.variables());
        variables.put("rows", String.valueOf(workload.rows()));
        // A small max_wal_size leaves few old segments, for either side to reuse and for every run to copy.
        try (Installation.Server server = bench.postgres().start(original, "fsync=off", "max_wal_size=128MB")) {
            server.sql(workload.sql() + "checkpoint;\n", variables);
        }
    }

    Workload workload() {
        return workload;
    }

    /** For a workload that is too large to copy. Vacuuming it uses the fixture up. */
    Path original() throws IOException {
        settle(original);
        return original;
    }

    Path freshCopy() throws IOException {
        bench.control().checkCancelled();
        Trees.delete(copy);
        bench.programs().run("cp", "-a", "--reflink=never", original.toString(), copy.toString());
        settle(copy);
        return copy;
    }

    /** One coldvac run in this JVM. */
    Measurement vacuum(Map<String, ?> options) throws IOException {
        Path data = freshCopy();
        return bench.variant(options)
                .measure(
                        bench.storage(),
                        bench.budget(),
                        ClusterLocation.of(data),
                        DATABASE,
                        workload.tables(),
                        bench.newRun());
    }

    /** An untimed run, which also shows that the result is sound: a fast wrong answer must not get a figure. */
    Measurement warmUp(Map<String, ?> options) throws IOException {
        Measurement run = vacuum(options);
        verify();
        return run;
    }

    /** Throws if the last run left damage. */
    void verify() {
        CheckRequest check =
                new CheckRequest(ClusterLocation.of(copy), DATABASE, workload.tables(), ScanOptions.DEFAULT);
        Optional<ColdvacException> damage =
                new Verifier(bench.storage()).run(check, bench.newRun()).toFailure();
        if (damage.isPresent()) {
            throw damage.get();
        }
    }

    /** The median run of each set of options, after a warm-up with the last of them. */
    List<Measurement> compare(List<Map<String, ?>> variants) throws IOException {
        warmUp(variants.getLast());
        List<List<Measurement>> runs =
                variants.stream().<List<Measurement>>map(_ -> new ArrayList<>()).toList();
        for (int repeat = 0; repeat < bench.settings().repeats(); repeat++) {
            for (int i = 0; i < variants.size(); i++) {
                runs.get(i).add(vacuum(variants.get(i)));
            }
        }
        return runs.stream().map(Measurement::median).toList();
    }

    /** Milliseconds from starting vacuumdb to the end of the server's shutdown, when its work is on disk too. */
    double vacuumdb(List<String> flags, String... settings) throws IOException {
        Path data = freshCopy();
        List<String> arguments = new ArrayList<>(flags);
        workload.tables().forEach(table -> arguments.add("--table=" + table));
        long start;
        try (Installation.Server server = bench.postgres().start(data, settings)) {
            start = System.nanoTime();
            server.vacuumdb(arguments.toArray(String[]::new));
        }
        return (System.nanoTime() - start) / 1e6;
    }

    /** Milliseconds from starting the server to the end of its shutdown, with vacuumdb in between. */
    double startVacuumdbStop(List<String> flags, String... settings) throws IOException {
        Path data = freshCopy();
        long start = System.nanoTime();
        try (Installation.Server server = bench.postgres().start(data, settings)) {
            server.vacuumdb(flags.toArray(String[]::new));
        }
        return (System.nanoTime() - start) / 1e6;
    }

    /** The WAL that the last run wrote. */
    long walBytes() throws IOException {
        return checkpointLsn(copy) - checkpointLsn(original);
    }

    @Override
    public void close() throws IOException {
        Trees.delete(copy);
        Trees.delete(original);
    }

    private static long checkpointLsn(Path data) throws IOException {
        return ControlFile.parse(Files.readAllBytes(data.resolve(ControlFile.PATH)))
                .checkpointLsn();
    }

    private void settle(Path data) throws IOException {
        // This only keeps writeback out of the measurement, so it need not hear of earlier failures.
        try (TreeSync sync = new TreeSync(bench.storage(), data)) {
            sync.sync(data);
        }
        if (bench.settings().cold()) {
            // With count=0, dd only asks the kernel to drop the file's pages. It needs no privilege.
            bench.programs()
                    .run(
                            "find",
                            data.toString(),
                            "-type",
                            "f",
                            "-size",
                            "+256k",
                            "-exec",
                            "dd",
                            "if={}",
                            "iflag=nocache",
                            "count=0",
                            "status=none",
                            ";");
        }
    }
}
