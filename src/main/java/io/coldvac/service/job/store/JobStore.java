package io.coldvac.service.job.store;

import static io.coldvac.service.job.store.JobRows.ACTIVE;
import static io.coldvac.service.job.store.JobRows.SELECT;
import static io.coldvac.service.job.store.JobRows.timestamp;
import static java.util.Objects.requireNonNull;

import io.coldvac.service.job.Job;
import io.coldvac.service.job.JobPage;
import io.coldvac.service.job.JobQuery;
import io.coldvac.service.job.JobState;
import io.coldvac.service.job.StoredJson;
import io.coldvac.service.job.disk.StoreRoom;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Creates, finds and forgets jobs. {@link JobTransitions} moves them from state to state. */
@Component
public final class JobStore {
    private final StoreRoom room;
    private final JdbcClient jdbc;

    JobStore(JdbcClient jdbc, StoreRoom room) {
        this.room = room;
        this.jdbc = jdbc;
    }

    /** The hashes that let a repeated request be told from another one with the same key. */
    public record Idempotency(String key, String requestHash) {}

    /** Returns false if {@code maxQueued} jobs wait already. Throws {@code DuplicateKeyException} for a known key. */
    public boolean insert(Job job, boolean writes, @Nullable Idempotency idempotency, int maxQueued) {
        // Replicas do not exclude each other here, so together they can pass the limit by one job each.
        synchronized (this) {
            room.require();
            if (count(JobState.QUEUED) >= maxQueued) {
                return false;
            }
            Instant deadline = job.deadline();
            jdbc.sql("""
                            insert into coldvac_job (id, type, image, lane, writes, spec, options, priority, started_by,
                                                     idempotency_key, request_hash, state, created_at, deadline)
                            values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 'queued', ?, ?)""")
                    .params(job.id(), job.type(), job.image(), job.lane(), writes)
                    .params(StoredJson.write(job.spec()), StoredJson.write(job.options()))
                    .params(job.priority(), job.startedBy())
                    .param(idempotency == null ? null : idempotency.key())
                    .param(idempotency == null ? null : idempotency.requestHash())
                    .param(timestamp(job.createdAt()))
                    .param(deadline == null ? null : timestamp(deadline))
                    .update();
            // A job is accepted only once a kill cannot lose it. One that has started meanwhile was written after all.
            if (room.isBehind()
                    && jdbc.sql("delete from coldvac_job where id = ? and state = 'queued'")
                                    .param(job.id())
                                    .update()
                            == 1) {
                throw StoreRoom.refusal();
            }
            return true;
        }
    }

    public Optional<Job> find(String id) {
        return select("where id = ?", id).stream().findFirst();
    }

    public Optional<Job> findRepeat(Idempotency idempotency) {
        return select("where idempotency_key = ? and request_hash = ?", idempotency.key(), idempotency.requestHash())
                .stream()
                .findFirst();
    }

    public Optional<Job> findByKey(Idempotency idempotency) {
        return select("where idempotency_key = ?", idempotency.key()).stream().findFirst();
    }

    public JobPage list(JobQuery query) {
        StringBuilder where = new StringBuilder("where true");
        List<Object> values = new ArrayList<>();
        if (!query.states().isEmpty()) {
            where.append(" and state in (")
                    .append(placeholders(query.states().size()))
                    .append(')');
            query.states().forEach(state -> values.add(state.label()));
        }
        match(where, values, "image", query.image());
        match(where, values, "type", query.type());
        match(where, values, "started_by", query.startedBy());
        query.switches().forEach((option, on) -> {
            where.append(on ? " and" : " and not").append(" options like ?");
            // The options are stored in their canonical spelling.
            values.add("%\"" + option + "\":true%");
        });
        long total = countWhere(where.toString(), values.toArray(Object[]::new));
        values.add(query.size());
        values.add((long) query.page() * query.size());
        return new JobPage(select(where + " order by seq desc limit ? offset ?", values.toArray(Object[]::new)), total);
    }

    private static void match(StringBuilder where, List<Object> values, String column, @Nullable String value) {
        if (value != null) {
            where.append(" and ").append(column).append(" = ?");
            // PostgreSQL refuses a NUL even as a parameter. No name has one, nor the character put in its place.
            values.add(value.replace('\0', '\uFFFD'));
        }
    }

    public long count(JobState state) {
        return countWhere("where state = ?", state.label());
    }

    /** When the last job of a kind succeeded on an image of this name. */
    public record Success(String image, String type, boolean writes, Instant finishedAt) {}

    public List<Success> lastSuccesses() {
        return jdbc.sql("""
                        select image, type, writes, max(finished_at) as finished_at from coldvac_job
                        where state = 'succeeded' group by image, type, writes""")
                .query((row, number) -> new Success(
                        JobRows.text(row, "image"),
                        JobRows.text(row, "type"),
                        row.getBoolean("writes"),
                        requireNonNull(JobRows.instant(row, "finished_at"))))
                .list();
    }

    boolean hasActiveJob(String image) {
        return countWhere("where image = ? and " + ACTIVE, image) > 0;
    }

    /** The job that has the lane now or gets it next. One that may have left the image fenced goes first. */
    public Optional<Job> head(String lane) {
        String order = " order by state desc, needs_recovery desc, priority desc, seq limit 1";
        return select("where lane = ? and " + ACTIVE + order, lane).stream().findFirst();
    }

    public List<Job> running() {
        return select("where state = 'running' order by seq");
    }

    /** Running jobs whose lease has run out, by the store's clock. */
    public List<Job> silentFor(Duration lease) {
        return select("where state = 'running' and " + JobTransitions.notRenewedFor(lease));
    }

    /** Queued jobs that are not to run any more and have left nothing to recover. */
    public List<Job> unwanted() {
        return select(
                "where state = 'queued' and not needs_recovery and (cancel_requested or deadline <= ?)",
                timestamp(JobRows.now()));
    }

    /** Retunes a job that has not ended, unless somebody else has changed its options since it was read. */
    public boolean replace(Job job, Map<String, Object> options, @Nullable Integer priority) {
        Optional<String> stored = jdbc.sql("select options from coldvac_job where id = ?")
                .param(job.id())
                .query((row, number) -> requireNonNull(row.getString(1)))
                .optional()
                .filter(json -> StoredJson.readMap(json).equals(job.options()));
        return stored.isPresent()
                && jdbc.sql("update coldvac_job set options = ?, priority = coalesce(?, priority) "
                                        + "where id = ? and options = ? and " + ACTIVE)
                                .param(StoredJson.write(options))
                                .param(priority)
                                .params(job.id(), stored.get())
                                .update()
                        == 1;
    }

    /** Deletes ended jobs that are older than {@code age} or not among the {@code count} that ended last. */
    public int purge(Duration age, int count, List<String> sparedIds) {
        String delete = "delete from coldvac_job where "
                + (sparedIds.isEmpty() ? "" : "id not in (" + placeholders(sparedIds.size()) + ") and ");
        int deleted = jdbc.sql(delete + "finished_at < ?")
                .params(sparedIds)
                .param(timestamp(JobRows.now().minus(age)))
                .update();
        return deleted
                + jdbc.sql(delete + """
                        finished_at < (
                            select finished_at from coldvac_job where finished_at is not null
                            order by finished_at desc limit 1 offset ?)""").params(sparedIds).param(count - 1).update();
    }

    private static String placeholders(int count) {
        return String.join(", ", Collections.nCopies(count, "?"));
    }

    private List<Job> select(String clauses, Object... values) {
        return jdbc.sql(SELECT + clauses)
                .params(values)
                .query((row, number) -> JobRows.job(row))
                .list();
    }

    private long countWhere(String where, Object... values) {
        return jdbc.sql("select count(*) from coldvac_job " + where)
                .params(values)
                .query((row, number) -> row.getLong(1))
                .single();
    }
}
