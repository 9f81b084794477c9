package io.coldvac.service.web.image;

import io.coldvac.service.image.ServiceAddress;
import org.springframework.stereotype.Component;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.servlet.support.ServletUriComponentsBuilder;

/** Takes the service's address from the request at hand. A running job has none, and leaves a gap to fill. */
@Component
final class RequestAddress implements ServiceAddress {
    @Override
    public String of(String image) {
        String service = RequestContextHolder.getRequestAttributes() == null
                ? "SERVICE_URL"
                : ServletUriComponentsBuilder.fromCurrentContextPath().toUriString();
        return service + ImageController.PATH + "/" + image;
    }
}
