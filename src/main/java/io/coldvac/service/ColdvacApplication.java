package io.coldvac.service;

import io.coldvac.engine.io.FileStorage;
import io.coldvac.engine.io.Storage;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.ConfigurationPropertiesScan;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;

/** The service: HTTP in front, the job queue behind it. */
@SpringBootApplication(proxyBeanMethods = false)
@ConfigurationPropertiesScan
public class ColdvacApplication {

    /** Starts the service and returns once it takes requests. */
    public static ConfigurableApplicationContext run(String... args) {
        return SpringApplication.run(ColdvacApplication.class, args);
    }

    @Bean
    Storage storage() {
        return new FileStorage();
    }
}
