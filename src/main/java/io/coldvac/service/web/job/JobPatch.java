package io.coldvac.service.web.job;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.service.job.intake.JobRetuning;
import io.coldvac.service.web.body.RecordBinder;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** The body of {@code PATCH /api/v1/jobs/{id}}. The options may also stand at the top level. */
record JobPatch(
        @Schema(description = "Any of costDelay, costLimit, maxBytesPerSecond and parallel. Null restores the default")
        @Nullable
        Map<String, Object> options,

        @Schema(minimum = "-1000", maximum = "1000") @Nullable
        Integer priority) {

    /** Takes the tree, because here a null is not the same as a field that is left out. */
    static JobRetuning read(JsonNode body) {
        ObjectNode fields = JsonMapper.shared().createObjectNode();
        Map<String, @Nullable Object> options = new LinkedHashMap<>();
        for (Map.Entry<String, JsonNode> field : body.properties()) {
            if (field.getKey().equalsIgnoreCase("options")) {
                field.getValue().properties().forEach(option -> add(options, option));
            }
            if (field.getKey().matches("(?i)options|priority")) {
                fields.set(field.getKey(), field.getValue());
            } else {
                add(options, field);
            }
        }
        return new JobRetuning(
                options,
                RecordBinder.bind(body.isObject() ? fields : body, JobPatch.class)
                        .priority());
    }

    private static void add(Map<String, @Nullable Object> options, Map.Entry<String, JsonNode> option) {
        if (options.containsKey(option.getKey())) {
            throw new ColdvacException(
                    ErrorCode.INVALID_OPTION, "The option \"" + option.getKey() + "\" is given twice. Give it once.");
        }
        options.put(option.getKey(), JsonMapper.shared().treeToValue(option.getValue(), Object.class));
    }
}
