package io.coldvac.service.job.store;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.service.image.store.ImageProperties;
import io.coldvac.service.job.disk.StoreRoom;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.MigrationInfo;
import org.flywaydb.core.api.MigrationState;
import org.springframework.boot.flyway.autoconfigure.FlywayMigrationStrategy;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.jdbc.autoconfigure.DataSourceProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.util.StringUtils;

/** Finds the job store and brings its tables up to date. */
@Configuration(proxyBeanMethods = false)
class StoreConfiguration {

    @Bean
    StoreLocation storeLocation(DataSourceProperties configured, ImageProperties images) {
        String url = configured.getUrl();
        return StringUtils.hasText(url)
                ? StoreLocation.at(url, configured.getUsername(), configured.getPassword())
                : StoreLocation.under(images.home());
    }

    @Bean
    StoreRoom storeRoom(StoreLocation store) {
        return store.room();
    }

    /** A part of readiness, by the name "home". */
    @Bean
    HealthIndicator homeHealthIndicator(StoreRoom room) {
        return () -> (room.isFull() ? Health.outOfService() : Health.up()).build();
    }

    @Bean
    FlywayMigrationStrategy migrateUnlessNewer() {
        return StoreConfiguration::migrate;
    }

    /** Flyway by itself would carry on over the tables of a later release. */
    static void migrate(Flyway flyway) {
        flyway.migrate();
        MigrationInfo current = flyway.info().current();
        if (current != null && current.getState() == MigrationState.FUTURE_SUCCESS) {
            throw new ColdvacException(
                    ErrorCode.UNSUPPORTED_FORMAT,
                    "The job store has format version " + current.getVersion()
                            + ", which a newer release of coldvac wrote. Run that release, or give this one another store.");
        }
    }
}
