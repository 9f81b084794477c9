package io.coldvac.service.job;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A request for a job.
 *
 * @param options as typed
 * @param priority higher runs first
 * @param startedBy who asked: {@link #MANUAL}, or the name of what did
 * @param idempotencyKey a second submission with this key gets the first one's job
 */
public record JobSubmission(
        String type,
        String image,
        JobSpec spec,
        Map<String, ?> options,
        int priority,
        @Nullable Deadline deadline,
        String startedBy,
        @Nullable String idempotencyKey) {

    public static final String MANUAL = "manual";
    public static final String DEFAULT_TYPE = "vacuum";
    public static final int MAX_PRIORITY = 1000;

    /** When a job is to stop. A repeated request has the same deadline even where it would fall at another time. */
    public sealed interface Deadline {
        Instant from(Instant submission);

        record At(Instant time) implements Deadline {
            @Override
            public Instant from(Instant submission) {
                return time;
            }
        }

        record After(Duration time) implements Deadline {
            @Override
            public Instant from(Instant submission) {
                return submission.plus(time);
            }
        }
    }

    public static Builder builder(String image) {
        return new Builder(image);
    }

    /** Starts as a manual vacuum of the whole image. */
    public static final class Builder {
        private final String image;
        private String type = DEFAULT_TYPE;
        private @Nullable String database;
        private List<String> tables = List.of();
        private Map<String, ?> options = Map.of();
        private Map<String, Object> parameters = Map.of();
        private boolean recover;
        private int priority;
        private @Nullable Deadline deadline;
        private String startedBy = MANUAL;
        private @Nullable String idempotencyKey;

        private Builder(String image) {
            this.image = image;
        }

        public Builder type(String type) {
            this.type = type;
            return this;
        }

        public Builder database(@Nullable String database) {
            this.database = database;
            return this;
        }

        public Builder tables(List<String> tables) {
            this.tables = tables;
            return this;
        }

        public Builder options(Map<String, ?> options) {
            this.options = options;
            return this;
        }

        public Builder parameters(Map<String, Object> parameters) {
            this.parameters = parameters;
            return this;
        }

        public Builder recover(boolean recover) {
            this.recover = recover;
            return this;
        }

        public Builder priority(int priority) {
            this.priority = priority;
            return this;
        }

        public Builder deadline(@Nullable Deadline deadline) {
            this.deadline = deadline;
            return this;
        }

        public Builder startedBy(String startedBy) {
            this.startedBy = startedBy;
            return this;
        }

        public Builder idempotencyKey(@Nullable String idempotencyKey) {
            this.idempotencyKey = idempotencyKey;
            return this;
        }

        public JobSubmission build() {
            JobSpec spec = new JobSpec(database, List.copyOf(tables), parameters, recover);
            return new JobSubmission(type, image, spec, options, priority, deadline, startedBy, idempotencyKey);
        }
    }
}
