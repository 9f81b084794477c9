package io.coldvac.service.web;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.service.image.store.ImageStore;
import jakarta.servlet.http.HttpServletRequest;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import org.springframework.web.util.UriUtils;

/** A name with a slash or dots keeps a request from reaching its route. The error should be about the name. */
public final class ImageNames {
    private ImageNames() {}

    /** For a request that has found no route: what is wrong with the image's name in its path, if anything. */
    public static Optional<ColdvacException> objectionTo(HttpServletRequest request) {
        String path = request.getRequestURI();
        String prefix = request.getContextPath() + "/api/v1/images/";
        if (path == null || !path.startsWith(prefix)) {
            return Optional.empty();
        }
        String rest = path.substring(prefix.length());
        // In an upload all the rest was meant as the name.
        String name = "PUT".equals(request.getMethod()) ? rest : rest.split("/", 2)[0];
        try {
            return ImageStore.objectionTo(UriUtils.decode(name, StandardCharsets.UTF_8));
        } catch (IllegalArgumentException notPercentEncoded) {
            return Optional.empty();
        }
    }
}
