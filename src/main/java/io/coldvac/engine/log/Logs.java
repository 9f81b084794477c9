package io.coldvac.engine.log;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.relation.RelationFile;
import io.coldvac.engine.work.IoCounters;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Sends each batch to the WAL or to the journal. The two keep no order between them: a batch in one that depends on
 * a batch in the other needs {@code PageStore#drain()} first. One thread at a time uses this.
 */
public final class Logs {
    private final RedoLog journal;
    private final @Nullable RedoLog wal;
    private final IoCounters io;
    private final Set<RedoLog> unsynced = new LinkedHashSet<>();
    private @Nullable Runnable preface;
    private volatile long highestLsn;

    /**
     * @param preface runs before the first change to a logged relation. Nothing is written in place or recovered that
     *     is not in a log, so what it makes durable comes before every such change, and a job without any omits it.
     */
    public Logs(RedoLog journal, @Nullable RedoLog wal, Runnable preface, IoCounters io) {
        this.preface = preface;
        this.journal = journal;
        this.wal = wal;
        this.io = io;
    }

    public long highestLsn() {
        return highestLsn;
    }

    /** Any thread may ask. */
    public RedoLog logOf(RelationFile relation) {
        return wal != null && relation.logged() ? wal : journal;
    }

    private static String nameOf(RedoLog log) {
        return log.assignsLsns() ? "pg_wal" : "coldvac's journal";
    }

    public long needsDurable(Batch batch) {
        return logOf(batch.relation()).needsDurable(batch);
    }

    /** Runs the preface if it is due. */
    public void beforeChange(RelationFile relation) {
        if (preface != null && relation.logged()) {
            preface.run();
            preface = null;
        }
    }

    public void append(Batch batch, long durableThrough) {
        RedoLog log = logOf(batch.relation());
        if (batch.kind() != Batch.Kind.END_OF_TABLE) {
            beforeChange(batch.relation());
        }
        long bytes;
        try {
            log.durableThrough(durableThrough);
            bytes = batch.append();
        } catch (IOException e) {
            throw ColdvacException.io("write", nameOf(log), e);
        }
        if (bytes > 0) {
            unsynced.add(log);
        }
        (log.assignsLsns() ? io.walBytes : io.journalBytes).add(bytes);
        highestLsn = Math.max(highestLsn, batch.lsn());
    }

    public void durableThrough(long sequence) {
        for (RedoLog log : wal == null ? List.of(journal) : List.of(journal, wal)) {
            try {
                log.durableThrough(sequence);
            } catch (IOException e) {
                throw ColdvacException.io("write", nameOf(log), e);
            }
        }
    }

    public void sync() {
        for (RedoLog log : unsynced) {
            try {
                log.sync();
                io.syncs.increment();
            } catch (IOException e) {
                throw ColdvacException.io("write and fsync", nameOf(log), e);
            }
        }
        unsynced.clear();
    }
}
