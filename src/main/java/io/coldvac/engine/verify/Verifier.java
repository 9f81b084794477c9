package io.coldvac.engine.verify;

import io.coldvac.engine.admission.Consistency;
import io.coldvac.engine.admission.FutureSurvey;
import io.coldvac.engine.catalog.Database;
import io.coldvac.engine.catalog.Selection;
import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.check.CheckProgress;
import io.coldvac.engine.check.CheckRequest;
import io.coldvac.engine.check.CheckRun;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.format.Xids;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.work.WorkControl;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Looks for damage in a stopped cluster, and writes nothing. Damage is a result; any other trouble is thrown. */
public final class Verifier {
    /** 256 MB of heap: enough for every worker, and at most 2 MB of slots. */
    private static final int SLICE_BLOCKS = 32_768;

    /** The share of the JVM's heap that the slots of all tables in hand may take. */
    private static final int MEMORY_SHARE = 4;

    private final Storage storage;
    private final ToLongFunction<WorkControl> slotBytes;
    private final int sliceBlocks;

    public Verifier(Storage storage) {
        this(storage, control -> Runtime.getRuntime().maxMemory() / MEMORY_SHARE / control.workerLimit(), SLICE_BLOCKS);
    }

    Verifier(Storage storage, ToLongFunction<WorkControl> slotBytes, int sliceBlocks) {
        this.storage = storage;
        this.slotBytes = slotBytes;
        this.sliceBlocks = sliceBlocks;
    }

    public VerifyResult run(CheckRequest request, WorkControl control) {
        return run(request, control, new CheckProgress());
    }

    /** Throws {@code CANCELLED} if it is cancelled, since half a check proves nothing. */
    public VerifyResult run(CheckRequest request, WorkControl control, CheckProgress progress) {
        return CheckRun.call(storage, request, control, progress, run -> {
            Findings findings = new Findings();
            Selection selection = select(run, findings);
            if (!request.ignoreInconsistency()) {
                Consistency.requireNoReset(storage, run.cluster);
                new FutureSurvey(storage, run.cluster, control)
                        .beside(selection)
                        .forEach(page -> findings.add(
                                page.byLsn() ? Finding.Type.PAGE_STRUCTURE : Finding.Type.TRANSACTION_ID,
                                page.database(),
                                page.error(),
                                null));
            }
            List<Table> tables = selection.tables();
            LongAdder pages = new LongAdder();
            run.forEach(tables, i -> {
                TableCheck.Limits limits = new TableCheck.Limits(slotBytes.applyAsLong(control), sliceBlocks);
                pages.add(new TableCheck(run, tables.get(i), findings, limits).run());
            });
            int indexes =
                    tables.stream().mapToInt(table -> table.indexes().size()).sum();
            return new VerifyResult(
                    findings.list(),
                    findings.count(),
                    findings.unlisted(),
                    run.warnings(),
                    tables.size(),
                    indexes,
                    pages.sum(),
                    run.io(),
                    run.elapsedMillis());
        });
    }

    private static Selection select(CheckRun run, Findings findings) {
        try {
            Selection selection = run.select();
            selection.failures().forEach(failure -> findings.add(databaseOf(run, failure), failure));
            checkWraparoundLimit(run);
            return selection;
        } catch (ColdvacException damage) {
            findings.add(databaseOf(run, damage), damage);
            run.warn("No table was checked, because the catalogs cannot be read.");
            return Selection.failed(damage);
        }
    }

    /** The database in whose directory a damaged catalog lies; null for a shared one. */
    private static @Nullable String databaseOf(CheckRun run, ColdvacException damage) {
        Path directory = damage.file() == null ? null : Path.of(damage.file()).getParent();
        if (directory == null || !String.valueOf(directory.getFileName()).matches("\\d+")) {
            return null;
        }
        return run.cluster.databases().stream()
                .filter(database -> directory.endsWith(Integer.toUnsignedString(database.oid())))
                .map(Database::name)
                .findAny()
                .orElse(null);
    }

    private static void checkWraparoundLimit(CheckRun run) {
        int oldestXid = run.cluster.control().limits().oldestXid();
        for (Database database : run.cluster.databases()) {
            if (Xids.precedes(database.frozenXid(), oldestXid)) {
                run.warn("Database " + database.name() + " has datfrozenxid " + Xids.toString(database.frozenXid())
                        + ", older than the control file's oldest XID " + Xids.toString(oldestXid)
                        + ", so PostgreSQL would notice a wraparound late. Freeze the whole cluster.");
            }
        }
    }
}
