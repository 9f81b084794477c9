package io.coldvac.service.web.connection;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpMethod;
import org.springframework.stereotype.Component;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** Bounds the uploads and downloads under way. Each holds its buffers for as long as its client likes. */
@Component
final class TransferLimit implements HandlerInterceptor, WebMvcConfigurer {
    private static final String IMAGE = "/api/v1/images/*";
    private static final long HEAP_BYTES_PER_TRANSFER = 4 << 20;
    private static final int LIMIT = Math.clamp(Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_TRANSFER, 256, 1024);

    private final Semaphore places = new Semaphore(LIMIT);

    @Override
    public void addInterceptors(InterceptorRegistry registry) {
        registry.addInterceptor(this).addPathPatterns(IMAGE + "/archive", IMAGE + "/slice");
        registry.addInterceptor(this).addPathPatterns(IMAGE, IMAGE + "/parts/*").includeHttpMethods(HttpMethod.PUT);
    }

    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
        if (!places.tryAcquire()) {
            throw new ColdvacException(
                    ErrorCode.QUEUE_FULL,
                    LIMIT + " uploads and downloads are under way. Try again when some have ended.");
        }
        return true;
    }

    @Override
    public void afterCompletion(
            HttpServletRequest request, HttpServletResponse response, Object handler, @Nullable Exception failure) {
        places.release();
    }
}
