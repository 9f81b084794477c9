package io.coldvac.fault;

import io.coldvac.engine.custody.Recovery;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.io.FileStorage;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.engine.vacuum.JobControl;
import io.coldvac.engine.vacuum.Vacuum;
import io.coldvac.engine.vacuum.request.VacuumOptions;
import io.coldvac.engine.vacuum.request.VacuumRequest;
import io.coldvac.engine.vacuum.result.VacuumResult;
import io.coldvac.engine.verify.Verifier;
import io.coldvac.engine.work.WorkControl;
import io.coldvac.testing.Command;
import io.coldvac.testing.Engine;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** A second coldvac: prints how each kind of job ends, or dies like a killed process in the middle of a vacuum. */
final class OtherProcess {
    static final int KILLED = 137;
    private static final int BATCHES_BEFORE_DEATH = 25;

    private OtherProcess() {}

    static Command.Result run(Path dataDirectory, String what) {
        return Command.of(java(OtherProcess.class)).with(dataDirectory, what).run();
    }

    /** The words that start a JVM on the tests' class path. */
    static List<Object> java(Class<?> main) {
        return List.of(
                Path.of(System.getProperty("java.home"), "bin", "java"),
                "-XX:TieredStopAtLevel=1",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName());
    }

    static VacuumResult vacuum(Path dataDirectory, Runnable beforeEachBatch) {
        JobControl control = new JobControl();
        control.setWriteGuard(beforeEachBatch);
        VacuumRequest request = new VacuumRequest(
                ClusterLocation.of(dataDirectory),
                "postgres",
                Specimen.TABLES,
                VacuumOptions.builder().build());
        return new Vacuum(new FileStorage()).run(request, control);
    }

    public static void main(String[] arguments) {
        Path dataDirectory = Path.of(arguments[0]);
        if (arguments[1].equals("die")) {
            AtomicInteger batches = new AtomicInteger();
            vacuum(dataDirectory, () -> {
                if (batches.incrementAndGet() == BATCHES_BEFORE_DEATH) {
                    Runtime.getRuntime().halt(KILLED);
                }
            });
            return;
        }
        ClusterLocation location = ClusterLocation.of(dataDirectory);
        print("vacuum", () -> vacuum(dataDirectory, () -> {}));
        print("recover", () -> Recovery.recover(new FileStorage(), location));
        print("verify", () -> new Verifier(new FileStorage()).run(Engine.wholeCluster(location), new WorkControl()));
    }

    private static void print(String name, Runnable job) {
        try {
            job.run();
            System.out.println(name + " ran");
        } catch (ColdvacException e) {
            System.out.println(name + " " + e.code().slug());
        }
    }
}
