package io.coldvac.engine.log;

import static java.util.Objects.requireNonNull;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.relation.RelationFile;
import io.coldvac.engine.work.IoCounters;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Sends each batch to the WAL or to the journal. The two keep no order between them: a change in one that depends on
 * a change in the other needs {@code PageStore#drain()} first. One thread at a time uses this.
 */
public final class Logs {
    private final RedoLog journal;
    private final @Nullable RedoLog wal;
    private final IoCounters io;
    private final Set<RedoLog> unsynced = new LinkedHashSet<>();
    private volatile long highestLsn;

    public Logs(RedoLog journal, @Nullable RedoLog wal, IoCounters io) {
        this.journal = journal;
        this.wal = wal;
        this.io = io;
    }

    public boolean usesWal(RelationFile relation) {
        return wal != null && relation.logged();
    }

    public long highestLsn() {
        return highestLsn;
    }

    private RedoLog logOf(Batch batch) {
        return usesWal(batch.relation()) ? requireNonNull(wal) : journal;
    }

    @SuppressWarnings("ReferenceEquality")
    private String nameOf(RedoLog log) {
        return log == wal ? "pg_wal" : "coldvac's journal";
    }

    public long needsDurable(Batch batch) {
        return logOf(batch).needsDurable(batch);
    }

    public void append(Batch batch, long durableThrough) {
        RedoLog log = logOf(batch);
        long bytes;
        try {
            log.durableThrough(durableThrough);
            bytes = log.append(batch);
        } catch (IOException e) {
            throw ColdvacException.io("write", nameOf(log), e);
        }
        if (bytes > 0) {
            unsynced.add(log);
        }
        (usesWal(batch.relation()) ? io.walBytes : io.journalBytes).add(bytes);
        if (usesWal(batch.relation()) && batch.count() > 0) {
            highestLsn = Math.max(highestLsn, batch.page(batch.count() - 1).lsn());
        }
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
