package io.coldvac.service.image.report;

import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An image as its files describe it at this moment. */
@Schema(name = "Image")
public record ImageSummary(
        @Schema(example = "sample") String name,
        @Schema(allowableValues = {"stored", "attached"}) String kind,

        @Schema(description = "An attached image's data directory") @Nullable
        String path,

        @Schema(description = "An attached image's link mappings")
        Map<String, String> links,

        Instant createdAt,

        @Schema(description = "Whether it holds only some tables of its cluster")
        boolean slice,

        @Schema(
                description = "`fenced` while a job writes to it",
                allowableValues = {
                    "stopped",
                    "running",
                    "crashed",
                    "base_backup",
                    "standby",
                    "fenced",
                    "unsupported",
                    "not_a_cluster"
                })
        String state,

        @Schema(description = "Whether it has no blockers") boolean usable,

        @Schema(description = "PostgreSQL's major version", example = "18") @Nullable
        Integer version,

        @Nullable Boolean checksums,
        @Nullable String systemIdentifier,

        @Schema(description = "With its epoch, as pg_current_xact_id() gives it") @Nullable
        Long nextXid,

        @Schema(description = "Of the oldest database. PostgreSQL stops writing shortly before 2,147,483,648.")
        @Nullable
        Integer xidAge,

        @Nullable Integer multiXactAge,
        @Nullable HorizonSummary horizon,

        @Schema(description = "Empty where the catalogs cannot be trusted yet")
        List<DatabaseSummary> databases,

        @Schema(description = "Why no job can run, each with the way out")
        List<Blocker> blockers,

        @Schema(description = "What an uploaded base backup needs before it can be recovered, such as pg_wal.tar")
        List<String> missingArchives,

        List<String> warnings,

        @Schema(description = "Only where one image is shown, and null until it has been inspected whole") @Nullable
        LastMeasurement measurement) {

    /** Row versions that were deleted before the horizon can go. */
    @Schema(name = "Horizon")
    public record HorizonSummary(long xid, int age, long catalogXid, List<String> heldBackBy) {}

    /** A database and the age of its oldest unfrozen ids. */
    @Schema(name = "Database")
    public record DatabaseSummary(String name, long oid, int xidAge, int multiXactAge, boolean allowsConnections) {}

    /** Has the code and the text that a job would be refused with. */
    public record Blocker(String code, String detail) {}
}
