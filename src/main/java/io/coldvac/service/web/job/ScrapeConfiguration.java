package io.coldvac.service.web.job;

import io.coldvac.service.job.queue.ImageMetrics;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.handler.MappedInterceptor;

/** Brings the series of the images up to date when Prometheus asks for them. */
@Configuration(proxyBeanMethods = false)
class ScrapeConfiguration {

    @Bean
    MappedInterceptor refreshBeforeScrape(ImageMetrics metrics) {
        return new MappedInterceptor(new String[] {"/actuator/prometheus"}, new HandlerInterceptor() {
            @Override
            public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
                metrics.refresh();
                return true;
            }
        });
    }
}
