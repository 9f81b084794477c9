package io.coldvac.service.web.body;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** From the bytes of a body to a JSON tree: byte-order marks, UTF-16, comments and trailing commas included. */
final class JsonText {
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .enable(
                    JsonReadFeature.ALLOW_JAVA_COMMENTS,
                    JsonReadFeature.ALLOW_TRAILING_COMMA,
                    JsonReadFeature.ALLOW_SINGLE_QUOTES)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    private JsonText() {}

    static JsonNode parse(byte[] body) {
        try {
            return MAPPER.readTree(body);
        } catch (JacksonException e) {
            TokenStreamLocation at = e.getLocation();
            String where = at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr();
            throw new ColdvacException(
                    ErrorCode.INVALID_REQUEST,
                    "The request body is not valid JSON" + where + ": " + reason(e)
                            + ". Send one JSON object in UTF-8, with names and strings in straight double quotes.",
                    e);
        }
    }

    /** Jackson's message without its remarks about its own classes and switches. */
    private static String reason(JacksonException e) {
        String message = String.valueOf(e.getOriginalMessage());
        if (message.startsWith("Trailing token")) {
            return "more text follows the first value";
        }
        return message.replaceAll("(?s)( \\(start marker| \\(for \\w+ starting|: enable `| \\(\\d+, from `).*", "");
    }
}
