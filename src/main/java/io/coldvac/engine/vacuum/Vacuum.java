package io.coldvac.engine.vacuum;

import io.coldvac.engine.custody.Admitted;
import io.coldvac.engine.custody.CheckedWork;
import io.coldvac.engine.custody.Custody;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.name.SqlName;
import io.coldvac.engine.work.EngineThreads;

/** The engine's entry: one vacuum job on one stopped cluster, from admission to the lifted fence. */
public final class Vacuum {
    private final Storage storage;

    public Vacuum(Storage storage) {
        this.storage = storage;
    }

    /**
     * Returns when the result is durable. A cancellation is in the result, and so is a failure once there is work to report.
     *
     * @throws ColdvacException if the job is refused, or failed before it had done anything
     */
    public VacuumResult run(VacuumRequest request, JobControl control) {
        long began = System.nanoTime();
        Integer parallel = request.options().parallel();
        if (parallel != null) {
            control.suggestWorkerLimit((int) Math.min(Integer.MAX_VALUE, parallel + 1L));
        }
        request.options().tableParallel().keySet().forEach(SqlName::parse);
        return EngineThreads.call(control, () -> {
            if (request.options().dryRun()) {
                return Custody.read(storage, request.location(), "dry run", admitted -> {
                    ClusterVacuum vacuum = new ClusterVacuum(storage, admitted, request, control);
                    CheckedWork.dryRun(storage, admitted, vacuum);
                    return vacuum.result(began);
                });
            }
            try (Custody custody = Custody.exclusive(storage, request.location())) {
                return write(custody, request, control, began);
            }
        });
    }

    private VacuumResult write(Custody custody, VacuumRequest request, JobControl control, long began) {
        Admitted admitted = custody.recoverAndAdmit(control);
        ClusterVacuum vacuum = new ClusterVacuum(storage, admitted, request, control);
        try {
            custody.write(admitted, vacuum);
            return vacuum.result(began);
        } catch (ColdvacException failure) {
            if (!vacuum.hasWorkToReport()) {
                throw failure;
            }
            return vacuum.resultAfter(failure, began);
        }
    }
}
