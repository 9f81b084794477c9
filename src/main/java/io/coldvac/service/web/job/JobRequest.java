package io.coldvac.service.web.job;

import static java.util.Objects.requireNonNullElse;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.options.Measure;
import io.coldvac.engine.vacuum.request.SchemaChooser;
import io.coldvac.service.job.JobSubmission;
import io.coldvac.service.job.JobTypes;
import io.coldvac.service.job.type.SchemaParameters;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The body of {@code POST /api/v1/jobs}. */
record JobRequest(
        @Schema(
                allowableValues = {"vacuum", "verify", "inspect"},
                defaultValue = "vacuum")
        @Nullable
        String type,

        @Schema(requiredMode = Schema.RequiredMode.REQUIRED) String image,

        @Schema(description = "Without it and without tables, the whole image") @Nullable
        String database,

        @Schema(description = "Names as in SQL. Without them, the whole database") @Nullable
        List<String> tables,

        @Schema(description = "For a vacuum: only tables in these schemas") @Nullable
        List<String> schemas,

        @Schema(description = "For a vacuum: no tables in these schemas") @Nullable
        List<String> excludeSchemas,

        @Schema(ref = "JobOptions") @Nullable Map<String, Object> options,

        @Schema(description = "Higher runs first", minimum = "-1000", maximum = "1000")
        int priority,

        @Schema(description = "When to stop: a duration from now, such as 30min, or a time with its zone") @Nullable
        String deadline,

        @Schema(description = "First have PostgreSQL recover a crashed cluster, a backup or a standby")
        boolean recover) {

    JobSubmission toSubmission(JobTypes types, @Nullable String idempotencyKey) {
        String typeName = type == null
                ? JobSubmission.DEFAULT_TYPE
                : types.publicNamed(type).name();
        SchemaChooser bySchema = new SchemaChooser(
                requireNonNullElse(schemas, List.of()), requireNonNullElse(excludeSchemas, List.of()));
        if (bySchema.isSet() && !typeName.equals(JobSubmission.DEFAULT_TYPE)) {
            throw new ColdvacException(
                    ErrorCode.INVALID_REQUEST,
                    "Only a vacuum selects by schema. Name the \"tables\" to " + typeName
                            + ", or leave the schemas out.");
        }
        return JobSubmission.builder(image.strip())
                .type(typeName)
                .parameters(SchemaParameters.write(bySchema))
                .database(database)
                .tables(tables == null ? List.of() : tables)
                .options(options == null ? Map.of() : options)
                .priority(priority)
                .deadline(deadline == null ? null : parseDeadline(deadline))
                .recover(recover)
                .idempotencyKey(idempotencyKey == null || idempotencyKey.isBlank() ? null : idempotencyKey.strip())
                .build();
    }

    private static JobSubmission.Deadline parseDeadline(String text) {
        Optional<Duration> span = Measure.ANY_TIME.duration(text);
        if (span.isPresent()) {
            return new JobSubmission.Deadline.After(span.get());
        }
        // PostgreSQL and date(1) put a space before the time, and may leave the offset's minutes out.
        String iso = text.strip()
                .toUpperCase(Locale.ROOT)
                .replaceFirst("^(\\d{4}-\\d\\d-\\d\\d) ", "$1T")
                .replace(" ", "")
                .replaceFirst("(UTC|GMT)$", "Z")
                .replaceFirst("(:.*[+-]\\d\\d)(\\d\\d)$", "$1:$2");
        try {
            return new JobSubmission.Deadline.At(OffsetDateTime.parse(iso).toInstant());
        } catch (DateTimeParseException e) {
            throw new ColdvacException(
                    ErrorCode.INVALID_REQUEST,
                    "The deadline \"" + text + "\" is neither a duration, such as \"30min\", nor a time with its zone, "
                            + "such as \"2030-01-31T06:00:00Z\".",
                    e);
        }
    }
}
