package io.coldvac.engine.custody;

import io.coldvac.engine.log.Batch;
import io.coldvac.engine.log.RedoLog;
import java.io.IOException;

/**
 * A log that takes one step before its first change to a logged relation. Nothing is written in place or recovered
 * that is not in a log, so what the step makes durable comes before every such change, and a job without any omits it.
 */
final class PrefacedLog implements RedoLog {
    private final RedoLog log;
    private final Runnable preface;
    private boolean prefaced;

    PrefacedLog(RedoLog log, Runnable preface) {
        this.log = log;
        this.preface = preface;
    }

    @Override
    public long append(Batch batch) throws IOException {
        if (!prefaced && batch.relation().logged() && batch.kind() != Batch.Kind.END_OF_TABLE) {
            preface.run();
            prefaced = true;
        }
        return log.append(batch);
    }

    @Override
    public void sync() throws IOException {
        log.sync();
    }

    @Override
    public long needsDurable(Batch batch) {
        return log.needsDurable(batch);
    }

    @Override
    public void durableThrough(long sequence) throws IOException {
        log.durableThrough(sequence);
    }
}
