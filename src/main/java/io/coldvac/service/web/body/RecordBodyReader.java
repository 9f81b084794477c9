package io.coldvac.service.web.body;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpInputMessage;
import org.springframework.http.HttpOutputMessage;
import org.springframework.http.MediaType;
import org.springframework.http.converter.HttpMessageConverter;
import tools.jackson.databind.JsonNode;

/** Reads a record, or a bare JSON tree, from a request body of any Content-Type. Replies are left to Jackson. */
final class RecordBodyReader implements HttpMessageConverter<Object> {
    /** Room for some 30,000 fully qualified table names. */
    static final int MAX_BODY_BYTES = 4 << 20;

    @Override
    public boolean canRead(Class<?> type, @Nullable MediaType mediaType) {
        return type.isRecord() || type == JsonNode.class;
    }

    @Override
    public boolean canWrite(Class<?> type, @Nullable MediaType mediaType) {
        return false;
    }

    @Override
    public List<MediaType> getSupportedMediaTypes() {
        return List.of(MediaType.APPLICATION_JSON);
    }

    @Override
    public Object read(Class<?> type, HttpInputMessage message) throws IOException {
        if (message.getHeaders().getContentLength() > MAX_BODY_BYTES) {
            throw tooLarge();
        }
        byte[] body = message.getBody().readNBytes(MAX_BODY_BYTES + 1);
        if (body.length > MAX_BODY_BYTES) {
            throw tooLarge();
        }
        JsonNode tree = JsonText.parse(body);
        return type == JsonNode.class ? tree : RecordBinder.bind(tree, type);
    }

    @Override
    public void write(Object value, @Nullable MediaType mediaType, HttpOutputMessage message) {
        throw new UnsupportedOperationException("canWrite is false for every type");
    }

    private static ColdvacException tooLarge() {
        return new ColdvacException(
                ErrorCode.LIMIT_EXCEEDED,
                "The request body is larger than the limit of " + (MAX_BODY_BYTES >> 20)
                        + " MB for JSON. An archive goes to PUT /api/v1/images/{name}.");
    }
}
