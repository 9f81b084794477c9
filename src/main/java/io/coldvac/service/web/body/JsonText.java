package io.coldvac.service.web.body;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** From the bytes of a body to a JSON tree: byte-order marks, UTF-16, comments and trailing commas included. */
public final class JsonText {
    private static final char BYTE_ORDER_MARK = '\uFEFF';
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .enable(
                    JsonReadFeature.ALLOW_JAVA_COMMENTS,
                    JsonReadFeature.ALLOW_TRAILING_COMMA,
                    JsonReadFeature.ALLOW_SINGLE_QUOTES)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    private JsonText() {}

    public static JsonNode parse(byte[] body, @Nullable Charset declared) {
        String text = decode(body, declared);
        try {
            return MAPPER.readTree(!text.isEmpty() && text.charAt(0) == BYTE_ORDER_MARK ? text.substring(1) : text);
        } catch (JacksonException e) {
            TokenStreamLocation at = e.getLocation();
            String where = at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr();
            throw new ColdvacException(
                    ErrorCode.INVALID_REQUEST,
                    "The request body is not valid JSON" + where + ": " + reason(e)
                            + ". Send one JSON object, with names and strings in straight double quotes.",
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

    private static String decode(byte[] body, @Nullable Charset declared) {
        Charset charset = sniff(body, declared == null ? StandardCharsets.UTF_8 : declared);
        try {
            return charset.newDecoder().decode(ByteBuffer.wrap(body)).toString();
        } catch (CharacterCodingException e) {
            throw new ColdvacException(
                    ErrorCode.INVALID_REQUEST,
                    "The request body is not " + charset + " text. Save it as UTF-8, or name its encoding as in "
                            + "\"Content-Type: application/json; charset=windows-1252\".",
                    e);
        }
    }

    /** JSON starts with an ASCII character, so a zero byte gives UTF-16 away even with no mark. */
    private static Charset sniff(byte[] body, Charset fallback) {
        if (body.length < 2) {
            return fallback;
        }
        int first = Byte.toUnsignedInt(body[0]);
        int second = Byte.toUnsignedInt(body[1]);
        if ((first == 0xFF && second == 0xFE) || second == 0) {
            return StandardCharsets.UTF_16LE;
        }
        if ((first == 0xFE && second == 0xFF) || first == 0) {
            return StandardCharsets.UTF_16BE;
        }
        return first == 0xEF && second == 0xBB ? StandardCharsets.UTF_8 : fallback;
    }
}
