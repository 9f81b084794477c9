package io.coldvac.service.image.report;

import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The tables of an image, as its catalogs and the sizes of its files describe them. */
public record RelationList(
        List<Relation> relations,

        @Schema(description = "What could not be listed, and why")
        List<String> warnings) {

    /** A table comes before its TOAST table. */
    public record Relation(
            @Schema(example = "shop") String database,

            @Schema(description = "Quoted as a job's `tables` needs it", example = "public.orders")
            String name,

            long oid,

            @Schema(allowableValues = {"table", "materialized_view", "toast"})
            String kind,

            @Schema(description = "The table that a TOAST table belongs to") @Nullable
            String owner,

            boolean logged,
            @Schema(description = "Of the main fork") long bytes,

            @Schema(description = "Of the main fork and the indexes")
            long totalBytes,

            long pages,
            @Schema(description = "relallvisible") long allVisiblePages,

            @Schema(description = "reltuples; absent until the first vacuum or analyze") @Nullable
            Long tuples,

            int xidAge,
            int multiXactAge,
            List<RelationIndex> indexes) {}

    /** An index that receives its table's inserts. */
    public record RelationIndex(String name, long oid, String method, boolean valid, long bytes) {}
}
