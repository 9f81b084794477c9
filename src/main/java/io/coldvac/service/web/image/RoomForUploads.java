package io.coldvac.service.web.image;

import io.coldvac.service.job.disk.StoreRoom;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import org.springframework.http.HttpMethod;
import org.springframework.stereotype.Component;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** Refuses an upload to a full home before it can take the job store's last space. */
@Component
final class RoomForUploads implements HandlerInterceptor, WebMvcConfigurer {
    private final StoreRoom room;

    RoomForUploads(StoreRoom room) {
        this.room = room;
    }

    @Override
    public void addInterceptors(InterceptorRegistry registry) {
        registry.addInterceptor(this)
                .addPathPatterns(ImageController.PATH + "/**")
                .includeHttpMethods(HttpMethod.PUT);
    }

    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
        room.require();
        return true;
    }
}
