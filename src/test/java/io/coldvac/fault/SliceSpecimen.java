package io.coldvac.fault;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.io.FileStorage;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.engine.slice.SliceApply;
import io.coldvac.engine.slice.SliceExport;
import io.coldvac.engine.slice.SliceRequest;
import io.coldvac.engine.vacuum.result.VacuumResult;
import io.coldvac.engine.work.WorkControl;
import io.coldvac.testing.Scratch;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A scenario's tables as a vacuumed slice on real files, to be put back into its simulated cluster. */
final class SliceSpecimen {
    private static final Map<Scenario, SliceSpecimen> MADE = new ConcurrentHashMap<>();

    private final Scenario scenario;
    private final Path slice = Scratch.create().resolve("slice");
    private final VacuumResult vacuumed;

    private SliceSpecimen(Scenario scenario) {
        this.scenario = scenario;
        new SliceExport(scenario.storage())
                .toPath(
                        new SliceRequest(SimulatedStorage.LOCATION, "postgres", Specimen.TABLES),
                        slice,
                        new WorkControl());
        this.vacuumed = scenario.vacuum(new FileStorage(), ClusterLocation.of(slice));
        assertThat(vacuumed.failures()).isEmpty();
    }

    static SliceSpecimen of(Scenario scenario) {
        return MADE.computeIfAbsent(scenario, SliceSpecimen::new);
    }

    /** Returns the result of the vacuum that has now reached the origin. */
    VacuumResult applyTo(SimulatedStorage origin) {
        new SliceApply(beside(origin), false).run(slice, SimulatedStorage.LOCATION, scenario.wal(), new WorkControl());
        return vacuumed;
    }

    /** The origin's storage with the real slice mounted in it. */
    private Storage beside(SimulatedStorage origin) {
        Storage real = new FileStorage();
        InvocationHandler mount = (_, method, arguments) -> {
            boolean inSlice = arguments != null && arguments[0] instanceof Path path && path.startsWith(slice);
            try {
                return method.invoke(inSlice ? real : origin, arguments);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        };
        return (Storage) Proxy.newProxyInstance(Storage.class.getClassLoader(), new Class<?>[] {Storage.class}, mount);
    }
}
