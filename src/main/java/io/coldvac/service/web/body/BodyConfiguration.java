package io.coldvac.service.web.body;

import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.converter.HttpMessageConverters;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;
import org.springframework.web.servlet.handler.MappedInterceptor;

/** Puts {@link RecordBodyReader} in front of Spring's own converters, and {@link KnownParameters} in front of the routes. */
@Configuration(proxyBeanMethods = false)
class BodyConfiguration implements WebMvcConfigurer {

    /** A bean, since the actuator's routes know nothing of the interceptor registry. */
    @Bean
    MappedInterceptor knownParameters() {
        return new MappedInterceptor(new String[] {"/api/**", "/actuator/vacuumprogress/**"}, new KnownParameters());
    }

    @Override
    public void configureMessageConverters(HttpMessageConverters.ServerBuilder builder) {
        builder.addCustomConverter(new RecordBodyReader());
    }
}
