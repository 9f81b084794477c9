package io.coldvac.service.web.image;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.service.image.transfer.UploadBody;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.apache.tomcat.util.http.fileupload.FileItemIterator;
import org.apache.tomcat.util.http.fileupload.FileItemStream;
import org.apache.tomcat.util.http.fileupload.FileUpload;
import org.apache.tomcat.util.http.fileupload.UploadContext;

/** The archives of a request: the body itself or, as {@code curl -F} sends them, the files of a form. */
final class RequestArchives implements UploadBody {
    private static final Pattern FORM =
            Pattern.compile("multipart/form-data\\s*;.*boundary=", Pattern.CASE_INSENSITIVE);

    private final HttpServletRequest request;

    RequestArchives(HttpServletRequest request) {
        this.request = request;
    }

    @Override
    public long announcedBytes() {
        return request.getContentLengthLong();
    }

    @Override
    public void forEachArchive(UnaryOperator<InputStream> meter, BiConsumer<String, InputStream> archives)
            throws IOException {
        InputStream body = meter.apply(request.getInputStream());
        String type = Objects.requireNonNullElse(request.getContentType(), "");
        if (!FORM.matcher(type).lookingAt()) {
            archives.accept("", body);
            return;
        }
        // The servlet API's own parts would be copied to a temporary directory first.
        FileItemIterator parts = new FileUpload().getItemIterator(new Form(type, body));
        while (parts.hasNext()) {
            FileItemStream part = parts.next();
            if (part.isFormField()) {
                throw new ColdvacException(
                        ErrorCode.UNKNOWN_FIELD,
                        "The form field \"" + part.getFieldName() + "\" is not a file. Send archives alone, as in "
                                + "curl -X PUT -F file=@base.tar, and put options in the query: ?recover=true");
            }
            archives.accept(part.getName().substring(part.getName().lastIndexOf('/') + 1), part.openStream());
        }
    }

    private record Form(String type, InputStream body) implements UploadContext {
        @Override
        public long contentLength() {
            return -1;
        }

        @Override
        public String getCharacterEncoding() {
            return StandardCharsets.UTF_8.name();
        }

        @Override
        public String getContentType() {
            return type;
        }

        @Override
        public InputStream getInputStream() {
            return body;
        }
    }
}
