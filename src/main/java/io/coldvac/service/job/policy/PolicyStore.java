package io.coldvac.service.job.policy;

import static java.util.Objects.requireNonNull;

import io.coldvac.service.job.StoredJson;
import io.coldvac.service.job.disk.StoreRoom;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The table of policies. */
@Component
final class PolicyStore {
    private final StoreRoom room;
    private final JdbcClient jdbc;

    PolicyStore(JdbcClient jdbc, StoreRoom room) {
        this.room = room;
        this.jdbc = jdbc;
    }

    Optional<ImagePolicy> find(String imageId) {
        return jdbc.sql("select * from coldvac_policy where image_id = ?")
                .param(imageId)
                .query(PolicyStore::read)
                .optional();
    }

    List<ImagePolicy> due(Instant now) {
        return jdbc.sql("select * from coldvac_policy where next_run_at <= ? order by next_run_at")
                .param(timestamp(now))
                .query(PolicyStore::read)
                .list();
    }

    void put(String imageId, String image, Policy policy, @Nullable Instant nextRunAt) {
        room.require();
        String json = StoredJson.write(policy.canonical());
        int updated = jdbc.sql("update coldvac_policy set policy = ?, turn = ?, next_run_at = ? where image_id = ?")
                .param(json)
                .param(newTurn())
                .param(timestamp(nextRunAt))
                .param(imageId)
                .update();
        if (updated == 0) {
            try {
                jdbc.sql(
                                "insert into coldvac_policy (image_id, image, policy, turn, next_run_at) values (?, ?, ?, ?, ?)")
                        .param(imageId)
                        .param(image)
                        .param(json)
                        .param(newTurn())
                        .param(timestamp(nextRunAt))
                        .update();
            } catch (DuplicateKeyException raced) {
                put(imageId, image, policy, nextRunAt);
            }
        }
        if (room.isBehind()) {
            throw StoreRoom.refusal();
        }
    }

    void makeDue(String imageId, Instant now) {
        jdbc.sql("update coldvac_policy set turn = ?, next_run_at = ? where image_id = ?")
                .param(newTurn())
                .param(timestamp(now))
                .param(imageId)
                .update();
    }

    /** Does nothing if another replica has ended the turn, or the policy has changed since it was read. */
    void endTurn(ImagePolicy seen, @Nullable Instant nextRunAt, @Nullable String jobId, @Nullable String refusal) {
        jdbc.sql("""
                        update coldvac_policy set turn = ?, next_run_at = ?, last_job_id = ?, last_refusal = ?
                        where image_id = ? and turn = ?""")
                .param(newTurn())
                .param(timestamp(nextRunAt))
                .param(jobId)
                .param(refusal)
                .param(seen.imageId())
                .param(seen.turn())
                .update();
    }

    void delete(String imageId) {
        jdbc.sql("delete from coldvac_policy where image_id = ?").param(imageId).update();
    }

    private static ImagePolicy read(ResultSet row, int number) throws SQLException {
        OffsetDateTime next = row.getObject("next_run_at", OffsetDateTime.class);
        return new ImagePolicy(
                requireNonNull(row.getString("image")),
                requireNonNull(row.getString("image_id")),
                new Policy(StoredJson.readMap(requireNonNull(row.getString("policy")))),
                requireNonNull(row.getString("turn")),
                next == null ? null : next.toInstant(),
                row.getString("last_job_id"),
                row.getString("last_refusal"));
    }

    private static String newTurn() {
        return UUID.randomUUID().toString();
    }

    private static @Nullable OffsetDateTime timestamp(@Nullable Instant time) {
        return time == null ? null : time.truncatedTo(ChronoUnit.MILLIS).atOffset(ZoneOffset.UTC);
    }
}
